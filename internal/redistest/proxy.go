package redistest

import (
	"bytes"
	"net"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// Proxy is a TCP proxy that fails in the ways a network does. It is closed when its test ends.
// Patterns are matched without regard to case.
type Proxy struct {
	Addr string // host:port to connect to

	target  string
	workers sync.WaitGroup

	mu       sync.Mutex
	resumed  *sync.Cond
	links    map[*link]struct{}
	refusing bool
	stalled  bool
	trap     *trap
}

// link is one client's connection. Its state is guarded by the proxy's mutex.
type link struct {
	client, server net.Conn
	opening        []byte // the first bytes that the client sent, in lower case
	recent         []byte // the last ones, for a pattern that spans two reads
	silent         bool
	sprung         *trap
}

// trap waits for a request whose reply is to be lost.
type trap struct {
	pattern []byte
	dropped chan struct{}
}

const (
	openingBytes = 64 << 10
	recentBytes  = 256
)

// NewProxy starts a proxy to addr on a free loopback port.
func NewProxy(t testing.TB, addr string) *Proxy {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	p := &Proxy{Addr: listener.Addr().String(), target: addr, links: map[*link]struct{}{}}
	p.resumed = sync.NewCond(&p.mu)
	p.workers.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			p.workers.Go(func() { p.serve(client) })
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		p.Refuse()
		p.Cut()
		p.setStalled(false)
		p.workers.Wait()
	})
	return p
}

// URL is the proxy's address as --redis-url takes it.
func (p *Proxy) URL() string { return "redis://" + p.Addr }

// Cut closes every open connection. New ones are still accepted.
func (p *Proxy) Cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for l := range p.links {
		l.close()
	}
}

// Refuse closes new connections at once, until Resume.
func (p *Proxy) Refuse() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.refusing = true
}

// Stall holds back all bytes in both directions, until Resume delivers them.
func (p *Proxy) Stall() { p.setStalled(true) }

// Resume ends Refuse and Stall.
func (p *Proxy) Resume() {
	p.mu.Lock()
	p.refusing = false
	p.mu.Unlock()
	p.setStalled(false)
}

func (p *Proxy) setStalled(stalled bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stalled = stalled
	p.resumed.Broadcast()
}

// DropReply delivers the next request that contains pattern, and closes its connection in place of the
// reply. The channel is closed when that has happened.
func (p *Proxy) DropReply(pattern string) <-chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.trap = &trap{pattern: bytes.ToLower([]byte(pattern)), dropped: make(chan struct{})}
	return p.trap.dropped
}

// Blackhole silences for good, without closing them, the open connections that sent pattern in their
// first 64 KiB: "subscribe" picks the subscribers. It returns how many there were.
func (p *Proxy) Blackhole(pattern string) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	count := 0
	for l := range p.links {
		if bytes.Contains(l.opening, bytes.ToLower([]byte(pattern))) {
			l.silent = true
			count++
		}
	}
	return count
}

func (p *Proxy) serve(client net.Conn) {
	server, err := net.Dial("tcp", p.target)
	if err != nil {
		_ = client.Close()
		return
	}
	l := &link{client: client, server: server}
	p.mu.Lock()
	p.links[l] = struct{}{}
	if p.refusing {
		l.close()
	}
	p.mu.Unlock()

	p.workers.Go(func() { p.pump(l, server, client, (*link).sawReply) })
	p.pump(l, client, server, p.sawRequest)

	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.links, l)
}

// pump copies one direction of a link, and shows each read to observe with the mutex held.
func (p *Proxy) pump(l *link, from, to net.Conn, observe func(*link, []byte)) {
	defer l.close()
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		p.mu.Lock()
		for p.stalled {
			p.resumed.Wait()
		}
		silent := l.silent
		if !silent {
			observe(l, buffer[:n])
		}
		p.mu.Unlock()
		if silent {
			continue
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}

func (p *Proxy) sawRequest(l *link, data []byte) {
	data = bytes.ToLower(data)
	if len(l.opening) < openingBytes {
		l.opening = append(l.opening, data...)
	}
	l.recent = append(l.recent, data...)
	if p.trap != nil && bytes.Contains(l.recent, p.trap.pattern) {
		l.sprung, p.trap = p.trap, nil
	}
	l.recent = l.recent[max(0, len(l.recent)-recentBytes):]
}

func (l *link) sawReply([]byte) {
	l.recent = nil // the request is answered, so it must not spring a later trap
	if l.sprung != nil {
		l.close()
		close(l.sprung.dropped)
		l.sprung = nil
	}
}

func (l *link) close() {
	_ = l.client.Close()
	_ = l.server.Close()
}
