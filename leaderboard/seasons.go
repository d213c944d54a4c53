package leaderboard

import (
	"cmp"
	"context"
	"slices"

	"pulseboard/internal/store"
)

const seasonsPerScript = 50

var (
	dueSeasonsScript   = store.NewScript(store.Reads, lua("due_seasons"))
	endSeasonsScript   = store.NewScript(store.Tidies, lua("boards", "registry", "end_seasons"))
	endedSeasonsScript = boardsScript(store.Reads, "return call('HVALS', prefix .. 'seasons:' .. ARGV[1])")
)

// Season is a span of a board's life. EndsAt is zero while no end is planned.
type Season struct {
	ID       int64      `json:"id"`
	StartsAt store.Time `json:"startsAt"`
	EndsAt   store.Time `json:"endsAt"`
}

// Seasons returns a board's current season and the ended ones that it keeps, newest first.
func (g *Game) Seasons(ctx context.Context, board Board) ([]Season, error) {
	reply, err := g.run(ctx, endedSeasonsScript, board.Name)
	if err != nil {
		return nil, err
	}
	seasons, err := decodeAll[Season](reply)
	// The season may have ended since the board was read.
	seasons = slices.DeleteFunc(seasons, func(ended Season) bool { return ended.ID >= board.Season })
	seasons = append(seasons, Season{board.Season, board.StartsAt, board.EndsAt})
	slices.SortFunc(seasons, func(a, b Season) int { return cmp.Compare(b.ID, a.ID) })
	return seasons, err
}

// EndSeason ends a board's current season now, and returns the board in its next one.
func (g *Game) EndSeason(ctx context.Context, name string) (Board, error) {
	found, err := g.find(ctx, name)
	for ending := found.Season; err == nil && found.Season == ending; found, err = g.find(ctx, name) {
		if err := g.endSeasons(ctx, []storedBoard{found}); err != nil {
			return Board{}, err
		}
	}
	return found.Board, err
}

// EndDueSeasons ends every season that is past its end, and returns the next end, or zero if there is none.
func (g *Game) EndDueSeasons(ctx context.Context) (store.Time, error) {
	for {
		reply, err := g.store.Run(ctx, dueSeasonsScript, seasonsPerScript)
		definitions := reply.List(1).Texts()
		if len(definitions) == 0 {
			return reply.Time(2), err
		}
		due := make([]storedBoard, len(definitions))
		for i, text := range definitions {
			if due[i], err = parseBoard(text, reply.Time(0)); err != nil {
				return 0, err
			}
		}
		if err := g.endSeasons(ctx, due); err != nil {
			return 0, err
		}
	}
}

func (g *Game) endSeasons(ctx context.Context, boards []storedBoard) error {
	var args []any
	for _, old := range boards {
		ended, next, err := old.afterSeason(old.readAt)
		if err != nil {
			return err
		}
		args = append(args, old.Name, old.text, encode(next), int64(next.EndsAt), encode(ended))
	}
	_, err := g.store.Run(ctx, endSeasonsScript, args...)
	return err
}

// afterSeason ends the season at its planned end, or now if that is earlier.
// The next is the one that holds now: seasons in which no server ran are not made up.
func (b Board) afterSeason(now store.Time) (ended Season, next Board, err error) {
	boundaries, err := b.schedule()
	if err != nil {
		return ended, next, err
	}
	ended = Season{b.Season, b.StartsAt, min(now, cmp.Or(b.EndsAt, now))}
	start, end := boundaries.seasonAt(now)
	b.Season, b.StartsAt, b.EndsAt = b.Season+1, max(start, ended.EndsAt), end
	return ended, b, nil
}
