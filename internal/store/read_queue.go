package store

import (
	"context"
	"sync"
	"time"
)

const (
	readTimeout = 3 * time.Second
	// A script takes questions up to this many look-ups, so that none holds Redis long.
	lookUpsPerScript = 2500
)

// Question is one read. Equal ones share an answer.
type Question interface {
	comparable
	// LookUps is about how many entries Redis must find to answer.
	LookUps() int64
}

// Fetch runs one script for a batch of questions, and returns how to read the answer to each.
type Fetch[Q Question, A any] func(ctx context.Context, batch []Q) (answer func(index int) (A, error), err error)

// ReadQueue sends one script at a time, and questions that arrive meanwhile share the next.
// A question never joins a script that has started, so no answer is older than its question.
type ReadQueue[Q Question, A any] struct {
	fetch Fetch[Q, A]

	mu      sync.Mutex
	queue   []Q
	pending map[Q]*Pending[A]
	running bool
}

// Pending is an answer on its way.
type Pending[A any] struct {
	done   chan struct{}
	answer func() (A, error)
}

// Wait returns the answer, which the caller must not change.
func (p *Pending[A]) Wait(ctx context.Context) (answer A, err error) {
	select {
	case <-p.done:
		return p.answer()
	case <-ctx.Done():
		return answer, ctx.Err()
	}
}

// NewReadQueue makes a queue, which has no goroutine while it is idle.
func NewReadQueue[Q Question, A any](fetch Fetch[Q, A]) *ReadQueue[Q, A] {
	return &ReadQueue[Q, A]{fetch: fetch, pending: map[Q]*Pending[A]{}}
}

// Ask waits for the answer to one question.
func (r *ReadQueue[Q, A]) Ask(ctx context.Context, question Q) (A, error) {
	return r.Add(question)[0].Wait(ctx)
}

// Add queues questions side by side, so that they share a script where they fit.
func (r *ReadQueue[Q, A]) Add(questions ...Q) []*Pending[A] {
	added := make([]*Pending[A], len(questions))
	r.mu.Lock()
	defer r.mu.Unlock()
	for i, question := range questions {
		if added[i] = r.pending[question]; added[i] == nil {
			added[i] = &Pending[A]{done: make(chan struct{})}
			r.pending[question], r.queue = added[i], append(r.queue, question)
		}
	}
	if !r.running {
		r.running = true
		go r.drain()
	}
	return added
}

func (r *ReadQueue[Q, A]) drain() {
	var answer func(int) (A, error)
	var err error
	for batch, waiting := r.take(); len(batch) > 0; batch, waiting = r.take() {
		// Those behind a failed script fail with it, or each batch in turn would wait out the timeout.
		if err == nil {
			answer, err = r.send(batch)
		}
		for i, pending := range waiting {
			pending.settle(answer, i)
		}
	}
}

// send's answer is the error for every question, if there is one.
func (r *ReadQueue[Q, A]) send(batch []Q) (answer func(int) (A, error), err error) {
	ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
	defer cancel()
	if answer, err = r.fetch(ctx, batch); err != nil {
		answer = func(int) (none A, _ error) { return none, err }
	}
	return answer, err
}

// settle leaves the parsing to the first caller, so that the next script can leave meanwhile.
func (p *Pending[A]) settle(answer func(int) (A, error), index int) {
	p.answer = sync.OnceValues(func() (A, error) { return answer(index) })
	close(p.done)
}

// take returns the next script's questions, or none after marking the queue as idle.
func (r *ReadQueue[Q, A]) take() (batch []Q, waiting []*Pending[A]) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var lookUps int64
	for _, question := range r.queue {
		if lookUps += question.LookUps(); waiting != nil && lookUps > lookUpsPerScript {
			break
		}
		waiting = append(waiting, r.pending[question])
		delete(r.pending, question)
	}
	batch, r.queue, r.running = r.queue[:len(waiting)], r.queue[len(waiting):], waiting != nil
	return batch, waiting
}
