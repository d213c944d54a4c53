package leaderboard

import (
	"context"

	"golang.org/x/sync/errgroup"

	"pulseboard/internal/refusal"
	"pulseboard/internal/store"
)

var scanRowsScript = boardsScript(store.Reads, lua("scan_rows"))

// scan repeats a script that takes a cursor last and returns what HSCAN does. It visits each field once.
func (g *Game) scan(ctx context.Context, script store.Script, args []any, visit func(field, value string) error) error {
	// Redis takes the next step while this one is visited.
	var ahead errgroup.Group
	var next store.Reply
	fetch := func(cursor string) {
		ahead.Go(func() (err error) {
			next, err = g.run(ctx, script, append(args, cursor)...)
			return err
		})
	}
	defer func() { _ = ahead.Wait() }() // only after an earlier error is a step still on its way

	var seen recentFields
	fetch("0")
	for more := true; more; {
		if err := ahead.Wait(); err != nil {
			return err
		}
		step := next
		if more = step.Int(0) != 0; more {
			fetch(step.Text(0))
		}
		if err := seen.visitNew(step.List(1), visit); err != nil {
			return err
		}
	}
	return nil
}

// recentFields are those of a scan's last two steps. When the hash shrinks between them, the second repeats some of the first.
type recentFields struct{ previous, current map[string]bool }

func (r *recentFields) visitNew(fields store.Reply, visit func(field, value string) error) error {
	if len(fields) > 0 {
		r.previous, r.current = r.current, make(map[string]bool, len(fields)/2)
	}
	for i := 0; i < len(fields); i += 2 {
		field := fields.Text(i)
		if r.current[field] = true; r.previous[field] {
			continue
		}
		if err := visit(field, fields.Text(i+1)); err != nil {
			return err
		}
	}
	return nil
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
