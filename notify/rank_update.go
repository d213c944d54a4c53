package notify

import (
	"bytes"
	"slices"
	"sync"
	"time"

	"pulseboard/internal/store"
	"pulseboard/internal/wire"
	"pulseboard/leaderboard"
)

const greetingLife = 50 * time.Millisecond

// rankUpdate is one state of a board's top. Each of its two forms is encoded at most once, when first needed.
type rankUpdate struct {
	*leaderboard.Result
	version        int64
	whole, changes func() []byte

	// The hub's lock guards these.
	greeting  []byte
	greetedAt store.Time
}

type rankHeader struct {
	Board string     `json:"board"`
	At    store.Time `json:"at"`
	Total int64      `json:"total"`
}

// followedBy returns the update for newly read rows, which is the same one if a viewer would see no difference.
func (u *rankUpdate) followedBy(top *leaderboard.Result) *rankUpdate {
	next := &rankUpdate{Result: top, version: 1}
	var before []leaderboard.Row
	if u != nil {
		if u.Season == top.Season && u.Live == top.Live && u.Total == top.Total && slices.EqualFunc(u.Ranks, top.Ranks, sameRow) {
			return u
		}
		next.version, before = u.version+1, u.Ranks
	}
	next.whole = sync.OnceValue(func() []byte { return next.wholeAt(top.At, nil) })
	next.changes = sync.OnceValue(func() []byte { return next.changesSince(before) })
	return next
}

// greet is for a new viewer of a board that may have been quiet for long, so ClickInterval is counted anew.
// A crowd that connects at once shares one encoding.
func (u *rankUpdate) greet(now store.Time, requestIDs []string) []byte {
	if requestIDs != nil {
		return u.wholeAt(now, requestIDs)
	}
	if now.Sub(u.greetedAt).Abs() > greetingLife {
		u.greeting, u.greetedAt = u.wholeAt(now, nil), now
	}
	return u.greeting
}

func (u *rankUpdate) wholeAt(now store.Time, requestIDs []string) []byte {
	now = max(now, u.At)
	ranks := make([]leaderboard.Row, len(u.Ranks))
	for i, row := range u.Ranks {
		ranks[i] = row.At(now)
	}
	return wire.Answers("RankUpdate", requestIDs, struct {
		rankHeader
		Ranks []leaderboard.Row `json:"ranks"`
	}{rankHeader{u.Board, now, u.Total}, ranks})
}

// changesSince gives each row in the shortest form that the rows before allow. docs/protocol.md lists the forms.
func (u *rankUpdate) changesSince(before []leaderboard.Row) []byte {
	indexBefore := make(map[string]int, len(before))
	for i, row := range before {
		indexBefore[row.PlayerID] = i
	}
	changes := make([]any, len(u.Ranks))
	for i, row := range u.Ranks {
		ageMs := int64(u.At - row.ClickTime)
		switch index, known := indexBefore[row.PlayerID]; {
		case known && sameRow(before[index], row):
			changes[i] = index
		case known && sameDetails(before[index], row):
			changes[i] = []any{index, row.Score, ageMs}
		case row.Metadata == nil:
			changes[i] = []any{row.PlayerID, row.Nickname, row.Score, ageMs}
		default:
			changes[i] = []any{row.PlayerID, row.Nickname, row.Score, ageMs, row.Metadata}
		}
	}
	return wire.Message("RankUpdate", "", struct {
		rankHeader
		Changes []any `json:"changes"`
	}{rankHeader{u.Board, u.At, u.Total}, changes})
}

// sameRow leaves out ClickInterval, whose passing is not a change, and the rank, which is the row's position.
func sameRow(a, b leaderboard.Row) bool {
	return a.Score == b.Score && a.ClickTime == b.ClickTime && sameDetails(a, b)
}

func sameDetails(a, b leaderboard.Row) bool {
	return a.PlayerID == b.PlayerID && a.Nickname == b.Nickname && bytes.Equal(a.Metadata, b.Metadata)
}
