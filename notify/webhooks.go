package notify

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"pulseboard/internal/store"
)

// Webhooks delivers the events that scripts record, at least once. Any number of servers share the work with no leader.
type Webhooks struct {
	receiver receiver
	// Each stream has its own courier, so that a record never waits behind a crowd's comings and goings.
	couriers map[string]*courier
	draining chan struct{}
	stopped  chan struct{}
}

// NewWebhooks takes a URL that CheckWebhookFlags accepted. Run is its job.
func NewWebhooks(db *store.Store, url string, log *slog.Logger) *Webhooks {
	to := newReceiver(url, 2*deliveriesAtOnce)
	drops := &dropLog{log: log, logged: -1}
	w := &Webhooks{receiver: to, couriers: map[string]*courier{}, draining: make(chan struct{}), stopped: make(chan struct{})}
	for _, stream := range []string{"players", "boards"} {
		w.couriers[stream] = newCourier(db, to, log, stream, drops.saw)
	}
	return w
}

// Run delivers until Drain has finished or ctx ends.
func (w *Webhooks) Run(ctx context.Context) {
	var couriers sync.WaitGroup
	for _, c := range w.couriers {
		couriers.Go(func() { c.run(ctx, w.draining) })
	}
	couriers.Wait()
	w.receiver.client.CloseIdleConnections()
	close(w.stopped)
}

// Wake says that these streams have new events. It never blocks.
func (w *Webhooks) Wake(streams []string) {
	for _, stream := range streams {
		select {
		case w.couriers[stream].wake <- struct{}{}:
		default:
		}
	}
}

// Drain starts no more deliveries and waits a while for the running ones, so that a restart does not repeat them.
func (w *Webhooks) Drain(patience time.Duration) {
	close(w.draining)
	select {
	case <-w.stopped:
	case <-time.After(patience):
	}
}

// dropLog reports the events that a full backlog has dropped since this server started.
type dropLog struct {
	log *slog.Logger

	mu       sync.Mutex
	logged   int64 // -1 until the first count
	loggedAt time.Time
}

func (d *dropLog) saw(total int64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case d.logged < 0 || total == 0: // the count starts again in a Redis that came back empty
		d.logged = total
	case total > d.logged && time.Since(d.loggedAt) > complaintGap:
		d.log.Warn("the webhook backlog is full, so the oldest player events were dropped", "dropped", total-d.logged, "total", total)
		d.logged, d.loggedAt = total, time.Now()
	}
}
