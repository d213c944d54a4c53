package leaderboard

import (
	"context"
	"sync"
	"time"

	"pulseboard/internal/store"
)

const (
	readTimeout = 3 * time.Second
	// A query costs this much besides its rows, and a script takes queries up to a total, so that none holds Redis long.
	queryCost         = 5
	readCostPerScript = 2500
)

var readScript = boardsScript(store.Reads, lua("read"))

// Reader sends one script at a time. Queries that arrive meanwhile share the next, and equal ones share an answer.
type Reader struct {
	game *Game

	mu      sync.Mutex
	queue   []*pendingRead
	byQuery map[Query]*pendingRead
	running bool
}

// NewReader makes a queue of reads that never waits behind the game's own.
func NewReader(game *Game) *Reader { return &Reader{game: game, byQuery: map[Query]*pendingRead{}} }

// Read answers a query from a script that starts after this call does, so it is never stale.
func (r *Reader) Read(query Query) (*Result, error) { return r.enqueue(query)[0].wait() }

// ReadAll answers several queries, in one script where they fit. It stops at the first error.
func (r *Reader) ReadAll(queries ...Query) ([]*Result, error) {
	results := make([]*Result, len(queries))
	for i, pending := range r.enqueue(queries...) {
		var err error
		if results[i], err = pending.wait(); err != nil {
			return nil, err
		}
	}
	return results, nil
}

type pendingRead struct {
	query  Query
	done   chan struct{}
	result func() (*Result, error)
}

func (p *pendingRead) wait() (*Result, error) {
	<-p.done
	return p.result()
}

func (r *Reader) enqueue(queries ...Query) []*pendingRead {
	reads := make([]*pendingRead, len(queries))
	r.mu.Lock()
	defer r.mu.Unlock()
	for i, query := range queries {
		if reads[i] = r.byQuery[query]; reads[i] == nil {
			reads[i] = &pendingRead{query: query, done: make(chan struct{})}
			r.byQuery[query] = reads[i]
			r.queue = append(r.queue, reads[i])
		}
	}
	if !r.running {
		r.running = true
		go r.drain()
	}
	return reads
}

func (r *Reader) drain() {
	var err error
	for batch := r.take(); batch != nil; batch = r.take() {
		// Those behind a failed script fail with it, or each batch in turn would wait out the timeout.
		if err == nil {
			err = r.send(batch)
		}
		if err != nil {
			fail(batch, err)
		}
	}
}

func fail(batch []*pendingRead, err error) {
	for _, read := range batch {
		read.result = func() (*Result, error) { return nil, err }
		close(read.done)
	}
}

// take returns the next script's queries, or nil after marking the reader as stopped.
func (r *Reader) take() (batch []*pendingRead) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var cost int64
	for _, read := range r.queue {
		if cost += queryCost + read.query.cost; batch != nil && cost > readCostPerScript {
			break
		}
		batch = append(batch, read)
		delete(r.byQuery, read.query)
	}
	clear(r.queue[:len(batch)])
	r.queue, r.running = r.queue[len(batch):], batch != nil
	return batch
}

func (r *Reader) send(batch []*pendingRead) error {
	args := make([]any, 0, 6*len(batch))
	for _, read := range batch {
		q := read.query
		args = append(args, q.kind, q.Board, q.Season, q.ids, q.first, q.second)
	}
	ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
	defer cancel()
	reply, err := r.game.run(ctx, readScript, args...)
	if err != nil {
		return err
	}
	for i, read := range batch {
		// The first caller parses, while this goroutine sends the next script.
		read.result = sync.OnceValues(func() (*Result, error) {
			return parseResult(read.query.Board, reply.List(i+1), reply.Time(0))
		})
		close(read.done)
	}
	return nil
}
