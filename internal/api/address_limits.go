package api

import (
	"maps"
	"net/netip"
	"sync"
	"time"

	"github.com/gofiber/fiber/v2"
	"golang.org/x/time/rate"

	"pulseboard/internal/refusal"
)

// Besides its sockets, an address may hold as many plain HTTP connections.
const connectionsPerSocket = 2

// addressLimits keep one client address from taking this server's connections or time.
// New guests are limited in Redis instead, because they cost the whole game.
type addressLimits struct {
	limit                int
	sockets, connections addressCount

	mu       sync.Mutex
	requests map[netip.Addr]*rate.Limiter
}

func newAddressLimits(limit int) *addressLimits {
	return &addressLimits{
		limit:       limit,
		sockets:     addressCount{limit: limit, open: map[netip.Addr]int{}},
		connections: addressCount{limit: connectionsPerSocket * limit, open: map[netip.Addr]int{}},
		requests:    map[netip.Addr]*rate.Limiter{},
	}
}

func (l *addressLimits) allowRequest(address netip.Addr) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.requests[address] == nil {
		l.requests[address] = rate.NewLimiter(rate.Limit(l.limit), l.limit)
	}
	return l.requests[address].Allow()
}

// forgetIdle drops the addresses whose allowance has refilled, so the map holds about a second's clients.
func (l *addressLimits) forgetIdle(now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(l.requests, func(_ netip.Addr, requests *rate.Limiter) bool { return requests.TokensAt(now) >= float64(l.limit) })
}

// addressCount counts what each address holds open. A limit of 0 is none.
type addressCount struct {
	limit int
	mu    sync.Mutex
	open  map[netip.Addr]int
}

func (c *addressCount) isFull(address netip.Addr) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.limit > 0 && c.open[address] >= c.limit
}

func (c *addressCount) take(address netip.Addr) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.limit > 0 && c.open[address] >= c.limit {
		return false
	}
	c.open[address]++
	return true
}

func (c *addressCount) release(address netip.Addr) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.open[address]--; c.open[address] == 0 {
		delete(c.open, address)
	}
}

// admitPeer bounds the connections that have not sent a whole request, which no later check would see.
func (s *Server) admitPeer(peer netip.Addr) (release func(), ok bool) {
	if s.TrustedProxies.contain(peer) {
		return func() {}, true
	}
	address := limitKey(peer)
	return func() { s.addresses.connections.release(address) }, s.addresses.connections.take(address)
}

func (s *Server) limitRequests(c *fiber.Ctx) error {
	if s.IPLimit > 0 && !s.isAdmin(c) && !s.addresses.allowRequest(s.clientAddress(c)) {
		return refusal.New(refusal.RateLimited, "more than %d requests a second from this address", s.IPLimit)
	}
	return c.Next()
}
