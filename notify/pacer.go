package notify

import "time"

const (
	// A write to a socket takes about a third of this, which leaves the rest of a core for taking clicks in.
	pausePerViewer = 30 * time.Microsecond
	maxPeriod      = time.Second
	// retryPause is the wait after a failed read, and before offering again to a viewer that was behind.
	retryPause = 200 * time.Millisecond
)

// pacer runs a topic's rounds: at once after a quiet spell, and no more often than the audience allows.
// Changes that arrive meanwhile merge into one round. An idle topic has no goroutine.
type pacer struct {
	hub *Hub
	// round returns how many viewers it wrote to, and when to run again unasked, or 0 for never.
	round func() (written int, again time.Duration)

	wantedSince time.Time
	running     bool
	later       *time.Timer
}

// wake needs the hub's lock held.
func (p *pacer) wake() {
	if p.wantedSince.IsZero() {
		p.wantedSince = time.Now()
	}
	if !p.running && p.hub.ctx.Err() == nil {
		p.running = true
		p.hub.rounds.Go(p.run)
	}
}

func (p *pacer) run() {
	var again time.Duration
	for {
		wantedSince, ok := p.next(again)
		if !ok {
			return
		}
		started := time.Now()
		var written int
		written, again = p.round()
		if written > 0 {
			p.hub.Metrics.PushDelay.Observe(time.Since(wantedSince).Seconds())
		}
		// Going through a large audience takes time even when little is written, and more on a slow machine.
		period := min(max(time.Duration(written)*pausePerViewer, 2*time.Since(started)), maxPeriod)
		select {
		case <-time.After(time.Until(started.Add(period))):
		case <-p.hub.ctx.Done():
		}
	}
}

// next claims the wanted round, or marks the pacer as stopped.
func (p *pacer) next(again time.Duration) (wantedSince time.Time, ok bool) {
	p.hub.mu.Lock()
	defer p.hub.mu.Unlock()
	if p.later != nil {
		p.later.Stop()
		p.later = nil
	}
	wantedSince, p.wantedSince = p.wantedSince, time.Time{}
	p.running = !wantedSince.IsZero() && p.hub.ctx.Err() == nil
	if !p.running && again > 0 {
		p.later = time.AfterFunc(again, func() {
			p.hub.mu.Lock()
			defer p.hub.mu.Unlock()
			p.wake()
		})
	}
	return wantedSince, p.running
}
