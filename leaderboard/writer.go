package leaderboard

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"time"

	"github.com/cenkalti/backoff/v5"

	"pulseboard/internal/metrics"
	"pulseboard/internal/refusal"
	"pulseboard/internal/store"
)

const (
	writeTimeout = 3 * time.Second

	minClickGather, maxClickGather = 5 * time.Millisecond, 50 * time.Millisecond
	heartbeatGather                = 100 * time.Millisecond
)

var (
	writeLua    = lua("scores", "write_presence", "write_scores", "write")
	writeScript = playersScript(store.Grows, "local outOfMemory = false", writeLua)
	// Redis refuses the first when it is out of memory. The second then keeps players online and refuses new data.
	writeWhenFullScript = playersScript(store.Tidies, "local outOfMemory = true", writeLua)
)

var errOutcomeUnknown = refusal.New(refusal.Unavailable,
	"Redis did not answer in time, and this may still take effect; a score is safe to send again with its Idempotency-Key")

// WriterOptions are the limits that a writer applies.
type WriterOptions struct {
	TTL time.Duration
	// ClickRate is clicks a second a player, and GuestsPerMinute new guests an address. 0 lifts either.
	ClickRate       int
	GuestsPerMinute int
	ClickPatience   time.Duration
	// PushPace is the time between two pushes to this server's viewers.
	PushPace func() time.Duration
	Log      *slog.Logger
	Metrics  *metrics.Metrics
}

// Writer is a server's one way of changing presence and scores. One batch is in flight while the next one grows.
// A batch is sent until Redis answers, and its number keeps it from counting twice.
type Writer struct {
	game    *Game
	options WriterOptions
	queue   queue

	id          string
	batchNumber int64
	args        []any // kept for its room

	abort context.CancelFunc
	done  chan struct{}
	lost  int64 // clicks that were accepted and, after an abort, may not be stored
}

// NewWriter starts a writer. Close stops it.
func NewWriter(game *Game, options WriterOptions) *Writer {
	ctx, abort := context.WithCancel(context.Background())
	w := &Writer{game: game, options: options, id: rand.Text()[:10], abort: abort, done: make(chan struct{})}
	w.queue.wake = make(chan struct{}, 1)
	go w.run(ctx)
	return w
}

// Close stores what is waiting, and gives up when ctx ends.
func (w *Writer) Close(ctx context.Context) error {
	defer w.abort()
	defer context.AfterFunc(ctx, w.abort)()
	w.queue.close()
	<-w.done
	if w.lost > 0 {
		return fmt.Errorf("%d clicks could not be stored before the server stopped: Redis did not answer", w.lost)
	}
	return nil
}

func (w *Writer) run(ctx context.Context) {
	defer close(w.done)
	for lastBatch := (time.Time{}); ; {
		w.queue.gather(lastBatch, w.gatherTime)
		lastBatch = time.Now()
		writes, firstClick, closed := w.queue.takeAll()
		for len(writes) > 0 {
			size := batchSize(writes)
			writes = w.store(ctx, writes[:size], writes[size:], firstClick)
		}
		if closed {
			return
		}
	}
}

func (w *Writer) gatherTime(how urgency) time.Duration {
	switch how {
	case canWait:
		return heartbeatGather
	case isShown:
		// Storing clicks more often than they can be shown would cost more and show them no sooner.
		// With a third to spare, the hub is free again when each batch lands.
		return min(max(w.options.PushPace()*4/3, minClickGather), maxClickGather)
	default:
		return 0
	}
}

// store sends one batch until it is answered. It returns those of the following writes that are still wanted.
func (w *Writer) store(ctx context.Context, batch, following []*write, firstClick store.Time) []*write {
	args := w.encode(batch, firstClick)
	started, wasAway := time.Now(), false
	pause := backoff.ExponentialBackOff{InitialInterval: 10 * time.Millisecond, Multiplier: 2, MaxInterval: 250 * time.Millisecond}
	for {
		reply, err := w.send(ctx, args)
		if err == nil || store.FailedMidway(err) || ctx.Err() != nil {
			if wasAway {
				w.queue.setAway(time.Time{})
			}
			if err != nil {
				w.fail(ctx, batch, err)
				return following
			}
			if wasAway {
				w.options.Log.Info("Redis answers again", "after", time.Since(started).Round(time.Millisecond))
			}
			w.settle(batch, reply)
			return following
		}

		if !wasAway {
			wasAway = true
			w.queue.setAway(started)
			w.options.Log.Warn("Redis does not take writes; clicks wait in memory", "error", err)
		}
		if time.Since(started) > requestPatience {
			// Those in the batch may yet be applied: it must go again unchanged.
			for _, entry := range batch {
				entry.answerWith(nil, errOutcomeUnknown)
			}
			following = withoutRequests(following)
			w.queue.refuseRequests()
		}
		select {
		case <-time.After(pause.NextBackOff()):
		case <-ctx.Done():
		}
	}
}

func (w *Writer) encode(batch []*write, firstClick store.Time) []any {
	w.batchNumber++
	w.args = append(w.args[:0], w.id, w.batchNumber, w.options.TTL.Milliseconds(), w.options.ClickRate, w.options.GuestsPerMinute, int64(firstClick))
	for _, entry := range batch {
		if entry.tally != nil {
			entry.args = entry.tally.args()
		}
		w.args = append(append(w.args, entry.name, len(entry.args)), entry.args...)
	}
	return w.args
}

func (w *Writer) send(ctx context.Context, args []any) (store.Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	reply, err := w.game.run(ctx, writeScript, args...)
	if store.HasCode(err, "OOM") {
		return w.game.run(ctx, writeWhenFullScript, args...)
	}
	return reply, err
}

// settle tells each write's owner what write.lua made of it.
func (w *Writer) settle(batch []*write, reply store.Reply) {
	w.game.store.SetClock(reply.Time(0))
	results := make([]store.Reply, len(batch))
	for i := 1; i < len(reply); i += 2 {
		results[reply.Int(i)] = reply.List(i + 1)
	}

	var stored int64
	for i, entry := range batch {
		result := results[i]
		stored += entry.clicks()
		if result.Text(0) == "" {
			entry.answerWith(result[min(1, len(result)):], nil)
			continue
		}
		refusedClicks := result.Int(2)
		entry.refuse(refusalIn(result), refusedClicks)
		stored -= refusedClicks
	}
	w.options.Metrics.Clicks.Add(float64(stored))
	w.options.Metrics.BatchSize.Observe(float64(len(batch)))
}

// fail refuses a batch that will not be sent again: it broke midway, or the server has stopped waiting.
func (w *Writer) fail(ctx context.Context, batch []*write, err error) {
	var clicks int64
	for _, entry := range batch {
		entry.refuse(refusal.ErrUnavailable, entry.clicks())
		clicks += entry.clicks()
	}
	if ctx.Err() != nil {
		w.lost += clicks
	} else {
		w.options.Log.Error("a batch of writes failed in Redis", "error", err)
	}
}
