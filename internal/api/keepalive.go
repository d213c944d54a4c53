package api

import (
	"context"
	"time"

	"pulseboard/internal/wire"
)

var (
	pingFrame = wire.Message("Ping", "", struct{}{})
	started   = time.Now().Add(-time.Nanosecond)
)

// tick is a monotonic time in nanoseconds that fits an atomic, and is never 0.
func tick() int64 { return int64(time.Since(started)) }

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
