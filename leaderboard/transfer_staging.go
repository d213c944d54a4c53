package leaderboard

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"strconv"

	"golang.org/x/sync/errgroup"

	"pulseboard/internal/store"
)

const rowsPerStaging = 500

var (
	takeOverScript = store.NewScript(store.Tidies, lua("boards", "transfer_staging"), "call('SET', staging.ownerKey, staging.id) return {}")
	releaseScript  = stagingScript(store.Tidies, "call('DEL', staging.ownerKey) return {}")
	clearScript    = stagingScript(store.Tidies, lua("transfer_clear"))
	stageScript    = stagingScript(store.Grows, lua("transfer_stage"))

	errTakenOver = errors.New("another import into this game has begun, so this one has stopped")
)

// stagingScript runs only for the import that owns the staging area.
func stagingScript(access store.Access, parts ...string) store.Script {
	return store.NewScript(access, append([]string{lua("boards", "transfer_staging", "transfer_owner")}, parts...)...)
}

// staging gathers an import's rows where no reader sees them. transfer_staging.lua has the layout.
type staging struct {
	game *Game
	id   string
	// banned players' rows are staged hidden.
	banned          map[string]bool
	highestSequence int64
	// onTwice, if set, objects to a second row of one player. Otherwise the first stands.
	onTwice func(first, second Entry) error

	// The batch holds rows of one season.
	board  Board
	season int64
	batch  []any
	// Redis stages one batch while the next is read.
	inFlight errgroup.Group
}

// withStaging runs an import. It clears what a killed one left before, and its own leftovers after.
func (g *Game) withStaging(ctx context.Context, use func(*staging) error) (err error) {
	s := &staging{game: g, id: rand.Text()}
	if s.banned, err = g.bannedIDs(ctx); err != nil {
		return err
	}
	if _, err := s.run(ctx, takeOverScript); err != nil {
		return err
	}
	defer func() {
		_ = s.inFlight.Wait() // only after an earlier error is a batch still on its way
		// This decides nothing: what it cannot clear, the next import does.
		if ctx := context.WithoutCancel(ctx); s.clear(ctx) == nil {
			_, _ = s.run(ctx, releaseScript)
		}
	}()
	if err := s.clear(ctx); err != nil {
		return err
	}
	return use(s)
}

func (s *staging) run(ctx context.Context, script store.Script, args ...any) (store.Reply, error) {
	reply, err := s.game.store.Run(ctx, script, append([]any{s.id}, args...)...)
	switch {
	case store.HasCode(err, "TAKENOVER"):
		return nil, errTakenOver
	case store.HasCode(err, "OOM"):
		return nil, fmt.Errorf("the rows do not fit in Redis, so raise its maxmemory: %w", err)
	}
	return reply, err
}

func (s *staging) clear(ctx context.Context) error {
	for {
		if cleared, err := s.run(ctx, clearScript); cleared.Int(0) == 0 {
			return err
		}
	}
}

// add takes an entry that has been checked.
func (s *staging) add(ctx context.Context, board Board, e Entry) error {
	if board.Name != s.board.Name || e.Season != s.season || len(s.batch) >= 3*rowsPerStaging {
		if err := s.send(ctx); err != nil {
			return err
		}
		s.board, s.season = board, e.Season
	}
	score := ""
	if !s.banned[e.PlayerID] {
		score = strconv.FormatInt(e.Score, 10)
	}
	s.batch = append(s.batch, e.PlayerID, board.formatEntry(e), score)
	s.highestSequence = max(s.highestSequence, e.Sequence)
	return nil
}

// send starts staging the batch, and returns the outcome of the one before.
func (s *staging) send(ctx context.Context) error {
	if err := s.inFlight.Wait(); err != nil || len(s.batch) == 0 {
		return err
	}
	board, season, args := s.board, s.season, append([]any{s.board.Name, s.season}, s.batch...)
	s.batch = s.batch[:0]
	s.inFlight.Go(func() error {
		twice, err := s.run(ctx, stageScript, args...)
		if len(twice) == 0 || s.onTwice == nil {
			return err
		}
		id := twice.Text(0)
		return s.onTwice(board.parseEntry(season, id, twice.Text(1)), board.parseEntry(season, id, twice.Text(2)))
	})
	return nil
}

// flush returns when every row is staged.
func (s *staging) flush(ctx context.Context) error { return cmp.Or(s.send(ctx), s.inFlight.Wait()) }

// catchUpWithBans follows the install: a ban or an unban made since the import began could not reach the staged rows.
func (s *staging) catchUpWithBans(ctx context.Context) error {
	banned, err := s.game.bannedIDs(ctx)
	if err != nil {
		return err
	}
	either := maps.Clone(banned)
	maps.Copy(either, s.banned)
	for id := range either {
		if banned[id] == s.banned[id] {
			continue
		}
		if err := s.game.visitRows(ctx, hideRowsScript, id); err != nil {
			return err
		}
	}
	return nil
}
