package leaderboard

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"pulseboard/internal/store"
	"pulseboard/presence"
)

var (
	occupiedScript     = store.NewScript(store.Reads, lua("boards", "transfer_staging", "transfer_occupied"))
	installBoardScript = stagingScript(store.Tidies, lua("registry", "transfer_install_board"))
	finishImportScript = stagingScript(store.Tidies, lua("transfer_finish"))
	importBansScript   = stagingScript(store.Tidies, "call('HSET', prefix .. 'bans', unpack(ARGV)) return {}")
)

// GameImport takes a game's bans, and then each board followed by its rows.
type GameImport struct {
	staging *staging
	fileID  string
	bans    []Ban
	boards  []History
}

// Import makes this game, which must have no scores, into the one that fill describes. If fill fails, nothing changes.
// Boards are then put in place one by one. If that is cut short, an import with the same fileID does the rest.
func (g *Game) Import(ctx context.Context, fileID string, heritage Heritage, fill func(*GameImport) error) error {
	if heritage.TokenSecret == "" {
		return errors.New("the file has no token secret")
	}
	// Asked first so as not to read a large file in vain, and again before anything changes.
	if _, err := g.emptyBoards(ctx, fileID); err != nil {
		return err
	}
	return g.withStaging(ctx, func(s *staging) error {
		in := &GameImport{staging: s, fileID: fileID}
		if err := fill(in); err != nil {
			return err
		}
		if err := s.flush(ctx); err != nil {
			return err
		}
		existing, err := g.emptyBoards(ctx, fileID)
		if err != nil {
			return err
		}
		if err := in.install(context.WithoutCancel(ctx), existing, heritage); err != nil {
			return fmt.Errorf("the import is unfinished, and running it again with the same file completes it: %w", err)
		}
		return nil
	})
}

// AddBan must come before any row of that player.
func (in *GameImport) AddBan(ban Ban) error {
	in.bans, in.staging.banned[ban.PlayerID] = append(in.bans, ban), true
	return presence.CheckID(ban.PlayerID)
}

// AddBoard begins a board.
func (in *GameImport) AddBoard(board History) error {
	in.boards = append(in.boards, board)
	return board.check()
}

// AddRow adds a row to the last board.
func (in *GameImport) AddRow(ctx context.Context, e Entry) error {
	if len(in.boards) == 0 {
		return errors.New("a row comes before any board")
	}
	board := &in.boards[len(in.boards)-1]
	if e.Season < board.oldestSeason() || e.Season > board.Season || e.Season == board.Season && board.Live {
		return fmt.Errorf("%s takes no rows in season %d", board.Name, e.Season)
	}
	if err := e.check(); err != nil {
		return err
	}
	return in.staging.add(ctx, board.Board, e)
}

// emptyBoards returns the boards that the game has now, or refuses if any has scores from elsewhere than this file.
func (g *Game) emptyBoards(ctx context.Context, fileID string) ([]Board, error) {
	if exists, err := g.exists(ctx); !exists {
		return nil, err
	}
	boards, err := g.Boards(ctx)
	for _, board := range boards {
		occupied, err := g.store.Run(ctx, occupiedScript, "", board.Name, fileID)
		if err != nil {
			return nil, err
		}
		if occupied.Int(0) == 1 {
			return nil, errHasScores(board.Name)
		}
	}
	return boards, err
}

func errHasScores(board string) error {
	return fmt.Errorf("this game already has scores, on the board %s: import into another --game or --data-dir, or delete that board", board)
}

func (in *GameImport) install(ctx context.Context, existing []Board, heritage Heritage) error {
	s := in.staging
	if err := s.game.establish(ctx); err != nil {
		return err
	}
	for bans := range slices.Chunk(in.bans, rowsPerStaging) {
		var args []any
		for _, ban := range bans {
			args = append(args, ban.PlayerID, int64(ban.BannedAt))
		}
		if _, err := s.run(ctx, importBansScript, args...); err != nil {
			return err
		}
	}
	for _, old := range existing {
		if slices.ContainsFunc(in.boards, func(board History) bool { return board.Name == old.Name }) {
			continue
		}
		if err := s.game.Delete(ctx, old.Name); err != nil {
			return err
		}
	}
	for _, board := range in.boards {
		if err := in.installBoard(ctx, board); err != nil {
			return err
		}
	}
	if err := s.catchUpWithBans(ctx); err != nil {
		return err
	}
	_, err := s.run(ctx, finishImportScript, withTexts(heritage.Seeded, heritage.TokenSecret)...)
	return err
}

func (in *GameImport) installBoard(ctx context.Context, board History) error {
	args := []any{board.Name, in.fileID, in.staging.highestSequence, encode(board.Board), int64(board.EndsAt)}
	for _, season := range board.Ended {
		args = append(args, season.ID, encode(season))
	}
	occupied, err := in.staging.run(ctx, installBoardScript, args...)
	if occupied.Int(0) == 1 {
		return errHasScores(board.Name)
	}
	return err
}
