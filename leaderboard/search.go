package leaderboard

import (
	"context"
	"slices"
	"strings"

	"pulseboard/internal/refusal"
	"pulseboard/internal/store"
	"pulseboard/presence"
)

const removalsPerScript = 500

var removeRowsScript = boardsScript(store.Tidies, lua("rows", "remove_rows"))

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

func (f Filter) matcher() func(Entry) bool {
	folded := presence.Fold(f.Nickname)
	return func(row Entry) bool {
		return (!f.GuestsOnly || row.Guest) &&
			(f.MinScore == nil || row.Score >= *f.MinScore) &&
			(f.MaxScore == nil || row.Score <= *f.MaxScore) &&
			row.Time >= f.Since &&
			(f.Nickname == "" || row.PlayerID == f.Nickname || folded != "" && strings.Contains(presence.Fold(row.Nickname), folded))
	}
}

// Search counts the rows that match, and returns up to limit of the best.
func (g *Game) Search(ctx context.Context, in Query, filter Filter, limit int) (matched int, ranks []Row, err error) {
	board, season, err := g.findSeason(ctx, in)
	if err != nil {
		return 0, nil, err
	}
	var best []string // each a rank key and then an id, in order
	matches := filter.matcher()
	err = g.eachVisible(ctx, in.Board, season, func(id, stored string) error {
		if entry := board.parseEntry(season, id, stored); matches(entry) {
			matched++
			key := board.rankKey(entry) + id
			if place, _ := slices.BinarySearch(best, key); place < limit {
				best = slices.Insert(best[:min(len(best), limit-1)], place, key)
			}
		}
		return nil
	})
	if err != nil {
		return 0, nil, err
	}

	ids := make([]string, len(best))
	for i, key := range best {
		ids[i] = key[rankKeyWidth:]
	}
	result, err := g.Read(ctx, Query{Board: in.Board, Season: season}.Players(ids...))
	if err != nil {
		return 0, nil, err
	}
	return matched, result.Ranks, nil
}

// RemoveMatching removes every row that Search would count, and returns how many there were.
// So it leaves hidden rows: nobody could see them before removing them, and an unban must find them.
func (g *Game) RemoveMatching(ctx context.Context, in Query, filter Filter) (removed int64, err error) {
	board, season, err := g.findSeason(ctx, in)
	if err != nil {
		return 0, err
	}
	var ids []string
	removeFound := func() error {
		reply, err := g.run(ctx, removeRowsScript, withTexts(ids, in.Board, season)...)
		removed, ids = removed+reply.Int(0), ids[:0]
		return err
	}
	matches := filter.matcher()
	err = g.eachVisible(ctx, in.Board, season, func(id, stored string) error {
		if matches(board.parseEntry(season, id, stored)) {
			ids = append(ids, id)
		}
		if len(ids) < removalsPerScript {
			return nil
		}
		return removeFound()
	})
	if err == nil {
		err = removeFound()
	}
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
