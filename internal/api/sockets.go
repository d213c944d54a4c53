package api

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"pulseboard/internal/wire"
)

var (
	pingFrame = wire.Message("Ping", "", struct{}{})
	started   = time.Now().Add(-time.Nanosecond)
)

// tick is a monotonic time in nanoseconds that fits an atomic, and is never 0.
func tick() int64 { return int64(time.Since(started)) }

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

// RunKeepAlive pings quiet sockets and drops dead ones, until ctx ends.
// One job for all sockets needs no timer for each, and their answers arrive together and share a batch.
func (s *Server) RunKeepAlive(ctx context.Context) {
	ticker := time.NewTicker(min(s.Roster.TTL/20, s.Timeouts.KeepAlive/4, time.Second))
	defer ticker.Stop()
	var open []*socket
	for {
		select {
		case <-ctx.Done():
			return
		case now := <-ticker.C:
			s.addresses.forgetIdle(now)
		}
		open = s.sockets.appendTo(open[:0])
		now := tick()
		for _, k := range open {
			k.keepAlive(now)
		}
		clear(open)
	}
}

func (k *socket) keepAlive(now int64) {
	s := k.server
	since := func(then int64) time.Duration { return time.Duration(now - then) }
	if since(k.heardAt.Load()) > s.Timeouts.Silence {
		_ = k.conn.Close() // never fails
		return
	}
	if since(k.keptAliveAt) >= s.Timeouts.KeepAlive {
		k.keptAliveAt = now
		k.conn.Offer(wire.KeepAlive)
	}
	// A hidden tab's timers sleep, but it still answers a message.
	if activeAt := k.activeAt.Load(); activeAt != 0 && since(max(activeAt, k.pingedAt)) >= s.Roster.TTL/4 {
		k.pingedAt = now
		k.conn.Send(pingFrame)
	}
}
