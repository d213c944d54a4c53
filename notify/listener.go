package notify

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"pulseboard/internal/store"
)

const (
	// silenceLimit is how long a subscriber may hear nothing, not even its echo, before it is replaced.
	silenceLimit = canaryInterval + 1500*time.Millisecond

	firstSubscriptionPatience = 10 * time.Second
)

var errStoppedArriving = errors.New("expiry notifications stopped")

// Listener holds the one subscription to Redis: expired keys go to the remover, and changes to the hub.
// It subscribes on the node that holds the game, and a canary key tells it when that is no longer where it listens.
type Listener struct {
	Store   *store.Store
	Hub     *Hub
	Remover *Remover
	// Webhooks is nil on a server that delivers none.
	Webhooks *Webhooks
	// MayConfigure allows adding notification flags with CONFIG SET.
	MayConfigure bool
	Log          *slog.Logger

	arriving atomic.Bool
	fix      atomic.Pointer[string]
	warned   bool
}

// Run subscribes, again after every failure, until ctx ends.
// first receives once: nil after the first canary, or the error that makes Run give up because it never got that far.
func (l *Listener) Run(ctx context.Context, first chan<- error) {
	pause := backoff.ExponentialBackOff{
		InitialInterval: 20 * time.Millisecond, Multiplier: 2, RandomizationFactor: 0.2, MaxInterval: 500 * time.Millisecond,
	}
	started, everWell := time.Now(), false
	for ctx.Err() == nil {
		wasWell := false
		err := l.subscribe(ctx, func() {
			if !everWell {
				first <- nil
			}
			everWell, wasWell = true, true
		})
		l.arriving.Store(false)
		switch {
		case !everWell && (store.HasCode(err, "NOPERM") || time.Since(started) > firstSubscriptionPatience):
			first <- fmt.Errorf("cannot subscribe to Redis (`pulseboard doctor` says more): %w", err)
			return
		case wasWell && ctx.Err() == nil:
			l.Log.Warn("lost the subscription to Redis; the sweep removes players until it is back", "error", err)
			pause.Reset()
		}
		sleep(ctx, pause.NextBackOff())
	}
}

// subscribe serves one connection until it fails.
func (l *Listener) subscribe(ctx context.Context, proven func()) error {
	primary, err := l.Store.Primary(ctx)
	if err != nil {
		return err
	}
	flags := l.ensureFlags(ctx, primary)

	subscription := primary.Subscribe(ctx)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		<-ctx.Done()
		return subscription.Close()
	})
	group.Go(func() error {
		canary := l.Store.Key("canary:" + rand.Text())
		if err := l.open(ctx, subscription, ExpiredChannel(primary), canary); err != nil {
			return err
		}
		group.Go(func() error { return l.sendCanaries(ctx, primary, canary) })
		// Whatever was published while nobody listened is made up for by reading everything again.
		l.Hub.Apply(store.Changes{Everything: true})
		l.Remover.SweepNow()
		return l.receive(ctx, subscription, canary, func(arriving bool) {
			l.report(arriving, flags)
			proven()
		})
	})
	return group.Wait()
}

// open returns once Redis has confirmed every channel, so that a refusal by its ACL is seen.
func (l *Listener) open(ctx context.Context, subscription *redis.PubSub, expired, canary string) error {
	if err := subscription.SSubscribe(ctx, l.Store.ChangesChannel(), canary); err != nil {
		return err
	}
	if err := subscription.Subscribe(ctx, expired); err != nil {
		return err
	}
	for confirmed := 0; confirmed < 3; {
		message, err := subscription.ReceiveTimeout(ctx, silenceLimit)
		if err != nil {
			return err
		}
		if _, ok := message.(*redis.Subscription); ok {
			confirmed++
		}
	}
	if err := l.Store.Load(ctx); !errors.Is(err, store.ErrNoGame) {
		return err
	}
	return l.Store.Restore(ctx)
}

// receive calls verdict at each echo but the first, which has no canary before it.
func (l *Listener) receive(ctx context.Context, subscription *redis.PubSub, canary string, verdict func(arriving bool)) error {
	heardEcho, heardCanary := time.Time{}, false
	for opened := time.Now(); ; {
		// Other people's keys keep expiring on a node that the game has left, so only the echo proves anything.
		last := heardEcho
		if last.IsZero() {
			last = opened
		}
		received, err := subscription.ReceiveTimeout(ctx, max(time.Until(last.Add(silenceLimit)), time.Nanosecond))
		if err != nil {
			return err
		}
		message, ok := received.(*redis.Message)
		switch {
		case !ok:
			return errors.New("the game has moved to another node")
		case message.Channel == l.Store.ChangesChannel():
			l.applyChanges(ctx, store.ParseChanges(message.Payload))
		case message.Channel == canary:
			if !heardCanary && l.arriving.Load() {
				return errStoppedArriving
			}
			if !heardEcho.IsZero() {
				verdict(heardCanary)
			}
			heardEcho, heardCanary = time.Now(), false
		case message.Payload == canary:
			heardCanary = true
		default:
			l.Remover.Expired(message.Payload)
		}
	}
}

func (l *Listener) applyChanges(ctx context.Context, changes store.Changes) {
	if changes.Everything {
		// An import brings its own token secret.
		if err := l.Store.Load(ctx); err != nil {
			l.Log.Warn("could not reload the game's secrets", "error", err)
		}
	}
	l.Hub.Apply(changes)
	if l.Webhooks != nil {
		l.Webhooks.Wake(changes.EventStreams)
	}
}

// sleep reports whether it slept to the end.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-time.After(duration):
		return true
	case <-ctx.Done():
		return false
	}
}
