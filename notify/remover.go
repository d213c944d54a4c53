package notify

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"pulseboard/internal/metrics"
	"pulseboard/leaderboard"
	"pulseboard/presence"
)

const (
	removalsPerScript = 250
	touchesPerScript  = 1000
	// An event that finds no room is dropped, and the sweep removes that player.
	waitingEvents = 16384
	// grace is how long a notification has to remove a player before the sweep does.
	grace = 400 * time.Millisecond
	// Deadlines that fall close together share a script.
	minSweepPause = 20 * time.Millisecond
	// No TTL is shorter than this, so no new deadline can fall inside a pause.
	maxSweepPause = time.Second
)

// Remover takes lapsed players offline. Notifications drive it; the sweep makes them punctual and catches lost ones.
type Remover struct {
	game    *leaderboard.Game
	roster  presence.Roster
	metrics *metrics.Metrics
	log     *slog.Logger
	expired chan string
	sweep   chan struct{}
}

// NewRemover makes a remover. RunEvents and RunSweep are its two jobs.
func NewRemover(game *leaderboard.Game, roster presence.Roster, measures *metrics.Metrics, log *slog.Logger) *Remover {
	return &Remover{game, roster, measures, log, make(chan string, waitingEvents), make(chan struct{}, 1)}
}

// Expired takes the name of any key that Redis expired. It never blocks.
func (r *Remover) Expired(key string) {
	if id, ok := r.roster.PlayerOfKey(key); ok {
		select {
		case r.expired <- id:
		default:
		}
	}
}

// SweepNow cuts the sweep's pause short.
func (r *Remover) SweepNow() {
	select {
	case r.sweep <- struct{}{}:
	default:
	}
}

// RunEvents removes the players whose notification has come, until ctx ends.
func (r *Remover) RunEvents(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case first := <-r.expired:
			ids := []string{first}
			for len(ids) < removalsPerScript && len(r.expired) > 0 {
				ids = append(ids, <-r.expired)
			}
			if err := r.remove(ctx, "notification", ids); err != nil {
				r.log.Debug("left lapsed players to the sweep", "error", err)
			}
		}
	}
}

// RunSweep wakes at each deadline, until ctx ends.
func (r *Remover) RunSweep(ctx context.Context) {
	for {
		pause, err := r.Sweep(ctx)
		if err != nil {
			r.log.Debug("the sweep failed", "error", err)
			pause = retryPause
		}
		select {
		case <-ctx.Done():
			return
		case <-r.sweep:
		case <-time.After(pause):
		}
	}
}

// Sweep touches the keys that are due, removes everyone who is overdue, and returns when it is next needed.
func (r *Remover) Sweep(ctx context.Context) (pause time.Duration, err error) {
	for {
		due, err := r.roster.TouchDue(ctx, touchesPerScript, grace)
		if err != nil {
			return 0, err
		}
		for lost := range slices.Chunk(due.Lost, removalsPerScript) {
			if err := r.remove(ctx, "sweep", lost); err != nil {
				return 0, err
			}
		}
		switch {
		case len(due.Lost) == touchesPerScript:
		case due.Count > len(due.Lost):
			return minSweepPause, nil
		case due.Next < 0:
			return min(maxSweepPause, r.roster.TTL), nil
		default:
			// Redis counts a key as expired one millisecond after its deadline.
			return min(max(due.Next+time.Millisecond, minSweepPause), maxSweepPause, r.roster.TTL), nil
		}
	}
}

func (r *Remover) remove(ctx context.Context, cause string, ids []string) error {
	delays, err := r.game.RemoveLapsed(ctx, cause, ids)
	r.metrics.Removals.WithLabelValues(cause).Add(float64(len(delays)))
	for _, delay := range delays {
		r.metrics.RemovalDelay.Observe(delay.Seconds())
	}
	return err
}
