package notify

import (
	"math/rand/v2"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	deliveriesAtOnce = 32
	// After this many failures in a row the receiver counts as down, and is probed with one event at a time.
	failuresUntilDown = 8
	firstRetryDelay   = 250 * time.Millisecond
	maxRetryDelay     = 5 * time.Minute
	maxProbePause     = 10 * time.Second
)

// throttle says how many deliveries may start, so that a receiver that is down is left nearly alone.
type throttle struct {
	failures  int
	pauses    backoff.ExponentialBackOff
	nextProbe time.Time
}

func newThrottle() throttle {
	return throttle{pauses: backoff.ExponentialBackOff{
		InitialInterval: firstRetryDelay, Multiplier: 1.5, RandomizationFactor: 0.2, MaxInterval: maxProbePause,
	}}
}

func (t *throttle) isDown() bool { return t.failures >= failuresUntilDown }

// room returns how many deliveries may start beside the running ones, and how long a pause forbids any.
func (t *throttle) room(running int) (count int, pause time.Duration) {
	if !t.isDown() {
		return deliveriesAtOnce - running, 0
	}
	if pause = max(0, time.Until(t.nextProbe)); pause > 0 || running > 0 {
		return 0, pause
	}
	return 1, 0
}

func (t *throttle) succeeded() {
	t.failures, t.nextProbe = 0, time.Time{}
	t.pauses.Reset()
}

func (t *throttle) failed(failure event, err error) {
	// That an event is refused once more says nothing about the others.
	if !failure.isRetry || isOutage(err) {
		t.failures++
	}
	// Deliveries that fail together lengthen the pause once.
	if t.isDown() && time.Now().After(t.nextProbe) {
		t.nextProbe = time.Now().Add(t.pauses.NextBackOff())
	}
}

// retryDelay grows with an event's age, which backs off exponentially on any server with no count of attempts to share.
func retryDelay(age time.Duration) time.Duration {
	longest := min(max(age, firstRetryDelay), maxRetryDelay)
	return longest - rand.N(longest/2)
}
