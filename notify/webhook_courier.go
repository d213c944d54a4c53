package notify

import (
	"context"
	_ "embed"
	"log/slog"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"pulseboard/internal/store"
)

const (
	// eventLoan is how long a server that has gone silent keeps its events from the others.
	eventLoan    = 6 * time.Second
	loanRenewal  = time.Second
	complaintGap = 10 * time.Second
	// idleLook finds events whose announcement was lost with the subscription.
	idleLook = 5 * time.Second
)

var (
	//go:embed webhook_exchange.lua
	exchangeLua    string
	exchangeScript = store.NewScript(store.Tidies, exchangeLua)
)

// courier delivers one stream. Its state belongs to the goroutine of run; deliveries report back on attempts.
type courier struct {
	store    *store.Store
	receiver receiver
	log      *slog.Logger
	stream   string
	// sawDropped is told how many events the game has ever dropped.
	sawDropped func(total int64)

	wake       chan struct{}
	attempts   chan attempt
	deliveries sync.WaitGroup

	throttle throttle
	// running holds when each loan was last renewed, by entry id.
	running map[string]time.Time
	// outcomes are the arguments that tell Redis of finished attempts. They wait here while it is away.
	outcomes     []any
	lastExchange time.Time
	complaints   rate.Sometimes
}

type attempt struct {
	event event
	err   error
}

func newCourier(db *store.Store, to receiver, log *slog.Logger, stream string, sawDropped func(int64)) *courier {
	return &courier{
		store: db, receiver: to, log: log, stream: stream, sawDropped: sawDropped,
		wake: make(chan struct{}, 1), attempts: make(chan attempt, deliveriesAtOnce),
		throttle: newThrottle(), running: map[string]time.Time{}, complaints: rate.Sometimes{Interval: complaintGap},
	}
}

// run delivers until ctx ends. Once draining closes it starts nothing, and returns when Redis knows every outcome.
func (c *courier) run(ctx context.Context, draining <-chan struct{}) {
	defer c.deliveries.Wait()
	for isDraining := false; ; {
		pause := c.round(ctx, isDraining)
		if isDraining && len(c.running)+len(c.outcomes) == 0 {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-draining:
			isDraining, draining = true, nil
		case finished := <-c.attempts:
			c.record(finished)
		case <-c.wake:
		case <-time.After(pause):
		}
		for len(c.attempts) > 0 {
			c.record(<-c.attempts)
		}
	}
}

// round trades outcomes for more events, starts those, and returns how long the next round can wait.
func (c *courier) round(ctx context.Context, isDraining bool) time.Duration {
	wanted, pause := c.throttle.room(len(c.running))
	if isDraining {
		wanted = 0
	}
	if pause == 0 || pause > loanRenewal {
		pause = loanRenewal
	}
	if wanted == 0 && len(c.outcomes) == 0 && time.Since(c.lastExchange) < loanRenewal {
		return pause
	}

	reply, err := c.exchange(ctx, wanted)
	if err != nil {
		c.log.Debug("could not fetch events for webhooks", "error", err)
		return retryPause
	}
	c.sawDropped(reply.Int(3))
	for _, lent := range slices.Concat(parseEvents(reply.List(0), false), parseEvents(reply.List(1), true)) {
		c.start(ctx, lent)
	}

	if wanted == 0 {
		return pause
	}
	if len(c.running) == 0 {
		pause = idleLook
	}
	if nextDue := reply.Int(2); nextDue >= 0 {
		pause = min(pause, time.Duration(nextDue)*time.Millisecond)
	}
	return pause
}

func (c *courier) exchange(ctx context.Context, wanted int) (store.Reply, error) {
	args := append([]any{c.stream, wanted, eventLoan.Milliseconds()}, c.outcomes...)
	c.lastExchange = time.Now()
	for id, renewed := range c.running {
		if c.lastExchange.Sub(renewed) >= loanRenewal {
			args, c.running[id] = append(args, id, eventLoan.Milliseconds()), c.lastExchange
		}
	}
	reply, err := c.store.Run(ctx, exchangeScript, args...)
	if err == nil {
		c.outcomes = nil
	}
	return reply, err
}

func (c *courier) start(ctx context.Context, lent event) {
	// A loan that ran out while Redis was away may come back to the server that is still delivering it.
	if _, isRunning := c.running[lent.entryID]; isRunning {
		return
	}
	c.running[lent.entryID] = time.Now()
	c.deliveries.Go(func() {
		body, err := lent.body()
		if err == nil {
			err = c.receiver.post(ctx, c.store.Secrets().WebhookSecret, c.webhookID(lent), body)
		}
		if ctx.Err() == nil {
			c.attempts <- attempt{lent, err}
		}
	})
}

func (c *courier) webhookID(of event) string { return of.webhookID(c.store.Key(c.stream)) }

func (c *courier) record(finished attempt) {
	tried := finished.event
	delete(c.running, tried.entryID)
	if finished.err == nil {
		if c.throttle.isDown() {
			c.log.Info("the webhook receiver takes events again", "stream", c.stream)
		}
		c.throttle.succeeded()
		c.outcomes = append(c.outcomes, tried.entryID, "done")
		return
	}
	c.throttle.failed(tried, finished.err)
	c.outcomes = append(c.outcomes, tried.entryID, retryDelay(c.store.Now().Sub(tried.time("at"))).Milliseconds())
	c.complaints.Do(func() {
		c.log.Warn("a webhook was not delivered, and will be tried again",
			"type", tried.fields["type"], "id", c.webhookID(tried), "error", finished.err)
	})
}
