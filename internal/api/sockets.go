package api

import (
	"maps"
	"slices"
	"sync"

	"pulseboard/internal/wire"
)

// sockets are the open WebSockets, which the HTTP server forgets once it has handed them over.
type sockets struct {
	mu      sync.Mutex
	open    map[*socket]struct{}
	leaving bool
	serving sync.WaitGroup
}

func newSockets() *sockets { return &sockets{open: map[*socket]struct{}{}} }

// add turns a socket away if the server is going away.
func (s *sockets) add(k *socket) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.leaving {
		k.goAway()
		return false
	}
	k.keptAliveAt = tick()
	k.heardAt.Store(k.keptAliveAt)
	s.open[k] = struct{}{}
	s.serving.Add(1)
	return true
}

func (s *sockets) remove(k *socket) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.open, k)
	s.serving.Done()
}

func (s *sockets) count() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.open)
}

func (s *sockets) appendTo(list []*socket) []*socket {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.AppendSeq(list, maps.Keys(s.open))
}

func (s *sockets) goAway() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.leaving = true
	for k := range s.open {
		k.goAway()
	}
}

func (s *sockets) wait() { s.serving.Wait() }

func (k *socket) goAway() { k.conn.CloseWith(wire.CloseGoingAway, "the server is going away") }
