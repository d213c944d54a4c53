package leaderboard

import (
	"context"

	"pulseboard/internal/refusal"
	"pulseboard/internal/store"
)

var scanRowsScript = boardsScript(store.Reads, lua("scan_rows"))

// scan repeats a script that takes a cursor last and returns what HSCAN does. It visits each field once.
func (g *Game) scan(ctx context.Context, script store.Script, args []any, visit func(field, value string) error) error {
	// When the hash shrinks between two steps, the second begins with some of the first's fields.
	previous, current := map[string]bool{}, map[string]bool{}
	for cursor := "0"; ; {
		reply, err := g.run(ctx, script, append(args, cursor)...)
		if err != nil {
			return err
		}
		fields := reply.List(1)
		if len(fields) > 0 {
			previous, current = current, previous
			clear(current)
		}
		for i := 0; i < len(fields); i += 2 {
			field := fields.Text(i)
			if current[field] = true; previous[field] {
				continue
			}
			if err := visit(field, fields.Text(i+1)); err != nil {
				return err
			}
		}
		if reply.Int(0) == 0 {
			return nil
		}
		cursor = reply.Text(0)
	}
}

// eachStored walks rows by player, not by rank, so one that moves meanwhile is neither missed nor met twice.
func (g *Game) eachStored(ctx context.Context, board string, season int64, visit func(id, stored string) error) error {
	err := g.scan(ctx, scanRowsScript, []any{board, season}, visit)
	if err != nil {
		return err
	}
	// The walk ends early, with no error, if the season goes.
	if _, err = g.Read(ctx, Query{Board: board, Season: season}.Page(0, 1)); refusal.Is(err, refusal.NotFound) {
		return refusal.New(refusal.Conflict, "season %d of %s was dropped while it was being read: try again", season, board)
	}
	return err
}

// eachVisible is eachStored without the rows that a ban hides.
func (g *Game) eachVisible(ctx context.Context, board string, season int64, visit func(id, stored string) error) error {
	hidden, err := g.bannedIDs(ctx)
	if err != nil {
		return err
	}
	return g.eachStored(ctx, board, season, func(id, stored string) error {
		if hidden[id] {
			return nil
		}
		return visit(id, stored)
	})
}

// findSeason returns a query's board and the id of its season, so that a long walk keeps to it even if it ends meanwhile.
func (g *Game) findSeason(ctx context.Context, in Query) (Board, int64, error) {
	board, err := g.Board(ctx, in.Board)
	if err != nil {
		return Board{}, 0, err
	}
	found, err := g.Read(ctx, in.Page(0, 1))
	if err != nil {
		return Board{}, 0, err
	}
	return board, found.Season, nil
}
