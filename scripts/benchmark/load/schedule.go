package load

import (
	"time"

	"golang.org/x/sys/unix"

	"pulseboard/benchmark/trial"
)

// Schedule has Senders take turns, each once a Period, with their phases spread evenly over it.
type Schedule struct {
	Start   time.Time
	Senders int
	Period  time.Duration
	Turns   int
}

// NewSchedule starts now, and has as many turns as fit in span.
func NewSchedule(senders int, period, span time.Duration) Schedule {
	return Schedule{time.Now(), senders, period, int(span * time.Duration(senders) / period)}
}

// Due is when a turn should be taken. Turns fall on whole milliseconds, so that
// the sender sleeps at most a thousand times a second.
func (s Schedule) Due(turn int) time.Time {
	return s.Start.Add((s.Period * time.Duration(turn) / time.Duration(s.Senders)).Truncate(time.Millisecond))
}

// Follow takes each turn when it is due, or at once when it is late: none is skipped.
func (s Schedule) Follow(t *trial.T, take func(turn int)) {
	for turn := range s.Turns {
		t.Check(t.Err())
		due := s.Due(turn)
		// time.Sleep can overshoot by a millisecond, which would count as the server's delay.
		for wait := time.Until(due); wait > 0; wait = time.Until(due) {
			timespec := unix.NsecToTimespec(wait.Nanoseconds())
			_ = unix.Nanosleep(&timespec, nil) // A signal only cuts the sleep short.
		}
		take(turn)
	}
}
