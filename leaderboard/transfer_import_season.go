package leaderboard

import (
	"cmp"
	"context"
	"fmt"

	"pulseboard/internal/refusal"
	"pulseboard/internal/store"
)

var installSeasonScript = stagingScript(store.Tidies, lua("transfer_install_season"))

// SeasonImport takes the rows of one season.
type SeasonImport struct {
	Board  Board
	Season int64
	// Created is set if the board did not exist, and so has the default settings.
	Created bool

	staging *staging
	began   store.Time
}

// TwiceError says that one player has two rows.
type TwiceError struct{ First, Second Entry }

func (e TwiceError) Error() string {
	return fmt.Sprintf("the player %q has two rows", e.First.PlayerID)
}

// ImportSeason fills an empty season with all the rows that fill adds, or with none. It makes a board that is missing.
func (g *Game) ImportSeason(ctx context.Context, into Query, fill func(*SeasonImport) error) (*SeasonImport, error) {
	in, err := g.findEmptySeason(ctx, into)
	if err != nil {
		return nil, err
	}
	return in, g.withStaging(ctx, func(s *staging) error {
		in.staging, s.onTwice = s, func(first, second Entry) error { return TwiceError{first, second} }
		if err := fill(in); err != nil {
			return err
		}
		if err := s.flush(ctx); err != nil {
			return err
		}
		return in.install(context.WithoutCancel(ctx))
	})
}

func (g *Game) findEmptySeason(ctx context.Context, into Query) (*SeasonImport, error) {
	exists, err := g.exists(ctx)
	if err := cmp.Or(CheckName(into.Board), err); err != nil {
		return nil, err
	}
	in := &SeasonImport{began: g.store.Now()}
	if err = errNoBoard; exists {
		in.Board, err = g.Board(ctx, into.Board)
	}
	if in.Created = refusal.Is(err, refusal.NotFound); in.Created {
		in.Board, err = firstBoardNamed(into.Board), nil
	}
	in.Season = cmp.Or(into.Season, in.Board.Season)
	switch {
	case err != nil:
		return nil, err
	case in.Board.Live:
		return nil, fmt.Errorf("%s is a live board, which holds only players who are online: import into a lasting one", into.Board)
	case in.Created && in.Season != 1:
		return nil, errNoSeason
	case in.Created:
		return in, nil
	}
	if _, err := g.Read(ctx, Query{Board: into.Board, Season: in.Season}.Page(0, 1)); err != nil {
		return nil, err
	}
	return in, g.eachStored(ctx, into.Board, in.Season, func(string, string) error {
		return fmt.Errorf("season %d of %s already has rows: import into a new board, or end the season first", in.Season, into.Board)
	})
}

// firstBoardNamed keeps an import from taking a default board's name for a board that its sample game cannot use.
func firstBoardNamed(name string) Board {
	for _, board := range defaultBoards(true) {
		if board.Name == name {
			return board
		}
	}
	return Board{Name: name, Settings: DefaultSettings(), Season: 1}
}

// AddRow sets the entry's season, and its time if it has none.
func (in *SeasonImport) AddRow(ctx context.Context, e Entry) error {
	e.Season, e.Time = in.Season, cmp.Or(e.Time, in.began)
	if err := e.check(); err != nil {
		return err
	}
	switch board := in.Board; {
	case board.Operator == "sum": // the bounds are for each score added, and this is a total
	case board.Min != nil && e.Score < *board.Min:
		return fmt.Errorf("the score %d is below the board's min, %d", e.Score, *board.Min)
	case board.Max != nil && e.Score > *board.Max:
		return fmt.Errorf("the score %d is above the board's max, %d", e.Score, *board.Max)
	}
	return in.staging.add(ctx, in.Board, e)
}

func (in *SeasonImport) install(ctx context.Context) error {
	s, board := in.staging, in.Board
	if in.Created {
		if err := s.game.establish(ctx); err != nil {
			return err
		}
		_, _, err := s.game.Define(ctx, board.Name, func(settings *Settings) error {
			*settings = board.Settings
			return nil
		})
		if err != nil {
			return err
		}
	}
	changed, err := s.run(ctx, installSeasonScript, board.Name, in.Season, board.Order, s.highestSequence)
	if err != nil {
		return err
	}
	if changed.Int(0) == 1 {
		return fmt.Errorf("%s was changed or scored on while the file was being read, so nothing was imported", board.Name)
	}
	return s.catchUpWithBans(ctx)
}
