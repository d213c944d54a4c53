package leaderboard

import (
	"context"

	"pulseboard/internal/store"
)

var readScript = boardsScript(store.Reads, lua("read"))

// Reader answers queries in batches, and is never stale.
type Reader struct {
	queries *store.ReadQueue[Query, *Result]
}

// NewReader makes a queue of reads that never waits behind the game's own.
func NewReader(game *Game) *Reader { return &Reader{store.NewReadQueue(game.fetchResults)} }

// Read answers one query.
func (r *Reader) Read(ctx context.Context, query Query) (*Result, error) {
	return r.queries.Ask(ctx, query)
}

// ReadAll answers several queries, in one script where they fit. It stops at the first error.
func (r *Reader) ReadAll(ctx context.Context, queries ...Query) ([]*Result, error) {
	results := make([]*Result, len(queries))
	for i, pending := range r.queries.Add(queries...) {
		var err error
		if results[i], err = pending.Wait(ctx); err != nil {
			return nil, err
		}
	}
	return results, nil
}

func (g *Game) fetchResults(ctx context.Context, batch []Query) (func(int) (*Result, error), error) {
	args := make([]any, 0, 6*len(batch))
	for _, q := range batch {
		args = append(args, q.kind, q.Board, q.Season, q.ids, q.first, q.second)
	}
	reply, err := g.run(ctx, readScript, args...)
	return func(i int) (*Result, error) { return parseResult(batch[i].Board, reply.List(i+1), reply.Time(0)) }, err
}

// aboutPlayer is a question that one look-up by a player's id answers.
type aboutPlayer string

func (aboutPlayer) LookUps() int64 { return 1 }

func idsOf(players []aboutPlayer) []any {
	ids := make([]any, len(players))
	for i, id := range players {
		ids[i] = string(id)
	}
	return ids
}
