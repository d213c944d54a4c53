package load

import (
	"slices"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"pulseboard/benchmark/trial"
)

// Recording keeps what a socket receives, to be decoded once the clock has stopped.
type Recording struct {
	mu       sync.Mutex
	arrivals []Arrival
}

// Arrival is one message, when it was read, and its size on the wire.
type Arrival struct {
	At      time.Time
	Bytes   int
	message []byte
}

// Get decodes one field of the message.
func (a Arrival) Get(path string) gjson.Result { return gjson.GetBytes(a.message, path) }

// Record reads a socket on a goroutine of its own. A closed socket or an Error message fails the trial.
func Record(t *trial.T, s *Socket) *Recording {
	r := &Recording{}
	t.Go(func() {
		for {
			before := s.Bytes
			message, err := s.Next()
			arrival := Arrival{time.Now(), s.Bytes - before, message}
			t.Check(err)
			t.Check(refusal(message))
			r.mu.Lock()
			r.arrivals = append(r.arrivals, arrival)
			r.mu.Unlock()
		}
	})
	return r
}

// All returns the messages of one type, oldest first.
func (r *Recording) All(kind string) []Arrival {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.arrivals), func(a Arrival) bool { return !Is(a.message, kind) })
}

// Last returns the newest message of one type, or an empty one.
func (r *Recording) Last(kind string) Arrival {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, arrival := range slices.Backward(r.arrivals) {
		if Is(arrival.message, kind) {
			return arrival
		}
	}
	return Arrival{}
}
