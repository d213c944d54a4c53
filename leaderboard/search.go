package leaderboard

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"pulseboard/internal/refusal"
	"pulseboard/internal/store"
	"pulseboard/presence"
)

const removalsPerScript = 500

var (
	scanRowsScript   = boardsScript(store.Reads, lua("scan_rows"))
	removeRowsScript = boardsScript(store.Tidies, lua("rows", "remove_rows"))
)

// Filter picks rows. Each part that is set must hold.
type Filter struct {
	// Nickname is part of a name, folded as names are, or a whole id.
	Nickname   string
	GuestsOnly bool
	MinScore   *int64
	MaxScore   *int64
	// Since keeps rows that last scored then or later.
	Since store.Time
}

func (f Filter) matcher() func(Row) bool {
	folded := presence.Fold(f.Nickname)
	return func(row Row) bool {
		return (!f.GuestsOnly || row.Guest) &&
			(f.MinScore == nil || row.Score >= *f.MinScore) &&
			(f.MaxScore == nil || row.Score <= *f.MaxScore) &&
			row.ClickTime >= f.Since &&
			(f.Nickname == "" || row.PlayerID == f.Nickname || folded != "" && strings.Contains(presence.Fold(row.Nickname), folded))
	}
}

// match is a row that a filter picked, with what orders it among equal scores.
type match struct {
	Row
	tie string
}

// Search counts the rows that match, and returns up to limit of the best.
func (g *Game) Search(ctx context.Context, in Query, filter Filter, limit int) (matched int, ranks []Row, err error) {
	board, err := g.Board(ctx, in.Board)
	if err != nil {
		return 0, nil, err
	}
	in.Season = cmp.Or(in.Season, board.Season)
	var best []match
	err = g.eachMatch(ctx, in, filter, func(_ int64, found []match) error {
		matched += len(found)
		best = append(best, found...)
		slices.SortFunc(best, func(a, b match) int {
			if board.Order == "desc" {
				a, b = b, a
			}
			return cmp.Or(cmp.Compare(a.Score, b.Score), cmp.Compare(a.tie, b.tie))
		})
		best = best[:min(limit, len(best))]
		return nil
	})
	if err != nil {
		return 0, nil, err
	}
	result, err := g.Read(in.Players(idsOf(best)...))
	if err != nil {
		return 0, nil, err
	}
	return matched, result.Ranks, nil
}

// RemoveMatching removes every row that Search would count, and returns how many there were.
func (g *Game) RemoveMatching(ctx context.Context, in Query, filter Filter) (removed int64, err error) {
	err = g.eachMatch(ctx, in, filter, func(season int64, found []match) error {
		for ids := range slices.Chunk(idsOf(found), removalsPerScript) {
			reply, err := g.run(ctx, removeRowsScript, withTexts(ids, in.Board, season)...)
			if err != nil {
				return err
			}
			removed += reply.Int(0)
		}
		return nil
	})
	return removed, err
}

// RemoveRow removes one player's row from one season.
func (g *Game) RemoveRow(ctx context.Context, in Query, id string) error {
	reply, err := g.run(ctx, removeRowsScript, in.Board, in.Season, id)
	if err == nil && reply.Int(0) == 0 {
		return refusal.New(refusal.NotFound, "there is no such board, season or row")
	}
	return err
}

// eachMatch walks one season in steps. It keeps to that season even if it ends meanwhile.
// It passes over hidden rows: nobody could see them before removing them, and an unban must find them.
func (g *Game) eachMatch(ctx context.Context, in Query, filter Filter, visit func(season int64, found []match) error) error {
	page, err := g.Read(in.Page(0, 1))
	if err != nil {
		return err
	}
	bans, err := g.Bans(ctx)
	if err != nil {
		return err
	}
	hidden := make(map[string]bool, len(bans))
	for _, ban := range bans {
		hidden[ban.PlayerID] = true
	}

	matches := filter.matcher()
	return g.scan(ctx, scanRowsScript, []any{in.Board, page.Season}, func(fields store.Reply) error {
		var found []match
		for i := 0; i < len(fields); i += 2 {
			id, stored := fields.Text(i), fields.Text(i+1)
			if row := parseRow(id, stored); !hidden[id] && matches(row) {
				tie, _, _ := strings.Cut(stored, " ")
				found = append(found, match{row, tie})
			}
		}
		return visit(page.Season, found)
	})
}

// scan repeats a script that takes a cursor last and returns what HSCAN does.
func (g *Game) scan(ctx context.Context, script store.Script, args []any, visit func(fields store.Reply) error) error {
	for cursor := "0"; ; {
		reply, err := g.run(ctx, script, append(args, cursor)...)
		if err != nil {
			return err
		}
		if err := visit(reply.List(1)); err != nil || reply.Int(0) == 0 {
			return err
		}
		cursor = reply.Text(0)
	}
}

func idsOf(found []match) []string {
	ids := make([]string, len(found))
	for i, row := range found {
		ids[i] = row.PlayerID
	}
	return ids
}
