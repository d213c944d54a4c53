package leaderboard

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/goccy/go-json"

	"pulseboard/internal/store"
)

const (
	// MaxRows is the most rows that one query may ask for.
	MaxRows = 1000
	// Finding a board costs about as much as this many of its rows.
	boardLookUps = 5
)

var errEvicted = errors.New("a ranked row is missing from Redis, which may be set to evict keys (`pulseboard doctor` says more)")

// Query is one read of one board. Season 0 is the current one.
type Query struct {
	Board  string
	Season int64

	kind          string
	ids           string
	first, second int64
	rowLookUps    int64
}

// LookUps makes a query a store.Question.
func (q Query) LookUps() int64 { return boardLookUps + q.rowLookUps }

// Page asks for limit rows, after skipping offset.
func (q Query) Page(offset, limit int64) Query {
	q.kind, q.first, q.second, q.rowLookUps = "page", offset, limit, limit
	return q
}

// Around asks for a player's row and up to reach rows on each side. It finds none if the player has no row.
func (q Query) Around(id string, reach int64) Query {
	q.kind, q.ids, q.first, q.rowLookUps = "around", id, reach, 2*reach+3
	return q
}

// Players asks for the rows that these players have, best first.
func (q Query) Players(ids ...string) Query {
	q.kind, q.ids, q.rowLookUps = "players", strings.Join(ids, "\n"), 2*int64(len(ids))
	return q
}

// Result is the answer to a query. Callers that asked the same may share it, so nobody changes it.
type Result struct {
	Board  string `json:"board"`
	Season int64  `json:"season"`
	Total  int64  `json:"total"`
	Ranks  []Row  `json:"ranks"`

	At   store.Time `json:"-"`
	Live bool       `json:"-"`
	// JSON encodes the result, once for all who share it.
	JSON func() ([]byte, error) `json:"-"`
}

// Find returns a player's row, or nil if it is not among these.
func (r *Result) Find(id string) *Row {
	if i := slices.IndexFunc(r.Ranks, func(row Row) bool { return row.PlayerID == id }); i >= 0 {
		return &r.Ranks[i]
	}
	return nil
}

// parseResult reads one result of read.lua.
func parseResult(board string, reply store.Reply, now store.Time) (*Result, error) {
	switch reply.Text(0) {
	case "board":
		return nil, errNoBoard
	case "season":
		return nil, errNoSeason
	}
	stored := reply[6:]
	if slices.Contains(stored, nil) {
		return nil, errEvicted
	}
	result := &Result{Board: board, Season: reply.Int(1), Live: reply.Int(2) == 1, Total: reply.Int(3), At: now}
	result.JSON = sync.OnceValues(func() ([]byte, error) { return json.Marshal(result) })
	result.Ranks = ParseRows(reply.Text(5), strings.Join(stored.Texts(), "\x00"), reply.Int(4), now)
	ranks := reply.List(4)
	if ranks == nil {
		return result, nil
	}
	for i := range result.Ranks {
		result.Ranks[i].Rank = ranks.Int(i)
	}
	slices.SortFunc(result.Ranks, func(a, b Row) int { return cmp.Compare(a.Rank, b.Rank) })
	result.Ranks = slices.CompactFunc(result.Ranks, func(a, b Row) bool { return a.Rank == b.Rank })
	return result, nil
}
