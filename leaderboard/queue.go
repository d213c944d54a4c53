package leaderboard

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"pulseboard/internal/refusal"
	"pulseboard/internal/store"
)

const (
	// One entry holds all of a connection's clicks, so this bounds memory however many there are.
	maxWaitingWrites = 100_000
	// requestPatience is how long Redis may be away before callers that wait for an answer are refused.
	requestPatience = 2 * time.Second
	// DefaultClickPatience is how long Redis may be away before new clicks are refused.
	DefaultClickPatience = time.Minute
)

// urgency is how soon a write must leave. A batch costs Redis a sync and far more than a write in it does,
// so after a quiet spell everything leaves at once, and under steady load it pays to gather.
type urgency int

const (
	nothingWaits urgency = iota
	canWait              // a heartbeat well before its deadline
	isShown              // a click, or anything else that changes a screen
	isAwaited            // a caller waits for the answer
)

// queue holds the writes that wait for the next batch. Its lock also guards every open tally.
type queue struct {
	mu        sync.Mutex
	writes    []*write
	lastOrder uint64
	// firstClick is when the earliest waiting click was made, or zero.
	firstClick store.Time
	awaySince  time.Time // zero while Redis answers
	closed     bool
	urgency    urgency
	wake       chan struct{}
}

// admit refuses a write that would have to wait longer than its patience.
func (q *queue) admit(patience time.Duration) error {
	if q.closed || !q.awaySince.IsZero() && time.Since(q.awaySince) > patience {
		return refusal.ErrUnavailable
	}
	return nil
}

// push needs the lock held.
func (q *queue) push(entry *write, how urgency) error {
	if len(q.writes) >= maxWaitingWrites {
		return refusal.ErrUnavailable
	}
	entry.order = q.nextOrder()
	q.writes = append(q.writes, entry)
	q.hurry(how)
	return nil
}

// hurry wakes the writer if the queue has become more urgent. It needs the lock held.
func (q *queue) hurry(how urgency) {
	if how <= q.urgency {
		return
	}
	q.urgency = how
	select {
	case q.wake <- struct{}{}:
	default:
	}
}

// gather returns when the next batch should leave. gatherTime gives the least time since the last one.
func (q *queue) gather(lastBatch time.Time, gatherTime func(urgency) time.Duration) {
	for {
		q.mu.Lock()
		how := q.urgency
		q.mu.Unlock()
		if how == nothingWaits {
			<-q.wake
			continue
		}
		wait := gatherTime(how) - time.Since(lastBatch)
		if wait <= 0 {
			return
		}
		select {
		case <-q.wake:
		case <-time.After(wait):
		}
	}
}

func (q *queue) nextOrder() uint64 {
	q.lastOrder++
	return q.lastOrder
}

// request queues a write and waits for its answer.
func (q *queue) request(name string, args ...any) (store.Reply, error) {
	answered := make(chan answer, 1)
	q.mu.Lock()
	err := q.admit(requestPatience)
	if err == nil {
		err = q.push(&write{name: name, args: args, answer: answered}, isAwaited)
	}
	q.mu.Unlock()
	if err != nil {
		return nil, err
	}
	result := <-answered
	return result.reply, result.err
}

// takeAll empties the queue. A tally takes the place of its last click, so that ties go to who got there first.
func (q *queue) takeAll() (writes []*write, firstClick store.Time, closed bool) {
	q.mu.Lock()
	writes, firstClick, closed = q.writes, q.firstClick, q.closed
	q.writes, q.firstClick, q.urgency = make([]*write, 0, min(len(writes), batchCost)), 0, nothingWaits
	for _, entry := range writes {
		if entry.tally != nil {
			entry.tally.connection.open, entry.tally.connection.waitingIDs = nil, 0
		}
	}
	q.mu.Unlock()
	slices.SortFunc(writes, func(a, b *write) int { return cmp.Compare(a.order, b.order) })
	return writes, firstClick, closed
}

// setAway records since when Redis has not answered, or with the zero time that it does.
func (q *queue) setAway(since time.Time) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.awaySince = since
}

// refuseRequests turns away the queued writes whose callers wait. They never reach Redis.
func (q *queue) refuseRequests() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.writes = withoutRequests(q.writes)
}

func withoutRequests(writes []*write) []*write {
	return slices.DeleteFunc(writes, func(entry *write) bool {
		waits := entry.answer != nil
		entry.answerWith(nil, refusal.ErrUnavailable)
		return waits
	})
}

func (q *queue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.hurry(isAwaited)
}
