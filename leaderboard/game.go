// Package leaderboard holds a game's boards and seasons, reads them, and owns the one path by which scores are written.
package leaderboard

import (
	"context"
	"errors"
	"time"

	"pulseboard/internal/store"
)

// A script is stopped by its guard at most once for lost data and once for each season end that it runs into.
const maxGuardRetries = 5

var removeLapsedScript = playersScript(store.Tidies, lua("remove_lapsed"))

// Game is the boards of one game.
type Game struct {
	*Reader
	store    *store.Store
	demo     bool
	bans     *store.ReadQueue[aboutPlayer, bool]
	openRuns *store.ReadQueue[aboutPlayer, openRun]
}

// NewGame does not talk to Redis. With demo, the default boards include those of the sample games.
func NewGame(db *store.Store, demo bool) *Game {
	game := &Game{store: db, demo: demo}
	game.Reader, game.bans, game.openRuns = NewReader(game), store.NewReadQueue(game.fetchBans), store.NewReadQueue(game.fetchOpenRuns)
	return game
}

// run runs a script that begins with guard.lua, and mends what the guard objects to.
func (g *Game) run(ctx context.Context, script store.Script, args ...any) (store.Reply, error) {
	for attempt := 0; ; attempt++ {
		reply, err := g.store.Run(ctx, script, args...)
		switch {
		case err == nil || attempt == maxGuardRetries:
			return reply, err
		case store.HasCode(err, "SEASONDUE"):
			_, err = g.EndDueSeasons(ctx)
		case store.HasCode(err, "NOGAME"):
			if err = g.store.Restore(ctx); err == nil {
				err = g.Seed(ctx)
			}
		}
		if err != nil {
			return nil, err
		}
	}
}

// exists reports whether the game has ever run on this Redis. It refuses data of a newer format.
func (g *Game) exists(ctx context.Context) (bool, error) {
	err := g.store.Load(ctx)
	if errors.Is(err, store.ErrNoGame) {
		return false, nil
	}
	return err == nil, err
}

// establish makes the game if it has never run on this Redis.
func (g *Game) establish(ctx context.Context) error {
	if err := g.store.Prepare(ctx, store.Secrets{}); err != nil {
		return err
	}
	return g.Seed(ctx)
}

// RemoveLapsed takes players whose TTL key has expired off the online list and the live boards.
// For each one that this call removed, it returns how long after the deadline that was.
func (g *Game) RemoveLapsed(ctx context.Context, cause string, ids []string) ([]time.Duration, error) {
	reply, err := g.run(ctx, removeLapsedScript, withTexts(ids, cause)...)
	delays := make([]time.Duration, len(reply))
	for i := range reply {
		delays[i] = time.Duration(reply.Int(i)) * time.Millisecond
	}
	return delays, err
}

// withTexts returns the leading arguments followed by the texts.
func withTexts(texts []string, leading ...any) []any {
	for _, text := range texts {
		leading = append(leading, text)
	}
	return leading
}
