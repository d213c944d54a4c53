package wire

import (
	"io"
	"net"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	// A small kernel buffer makes a slow reader skip states, instead of working through old ones.
	sendBufferBytes = 64 << 10
	maxBacklogBytes = 512 << 10
	// closeGrace is how long a peer has to answer a close frame. What it sent before then is still read.
	closeGrace = 2 * time.Second
)

// Conn is an accepted connection. It is an ordinary net.Conn until Upgrade, and never blocks a writer after it.
type Conn struct {
	net.Conn
	raw     syscall.RawConn
	release func()

	upgraded  atomic.Bool
	closeCode atomic.Int32

	readAhead

	mu         sync.Mutex
	stallLimit time.Duration
	backlog    []byte // what waits behind the flush in progress
	flushing   bool
	closed     bool
}

// Upgrade switches to writing frames. A peer that takes none of them for stallLimit is dropped.
func (c *Conn) Upgrade(stallLimit time.Duration) {
	_ = c.Conn.(*net.TCPConn).SetWriteBuffer(sendBufferBytes) // only a hint
	c.stallLimit = stallLimit
	c.upgraded.Store(true)
}

// Write also takes the WebSocket library's control frames, so that they cannot land inside one of ours.
func (c *Conn) Write(data []byte) (int, error) {
	if !c.upgraded.Load() {
		return c.Conn.Write(data)
	}
	c.Send(data)
	return len(data), nil
}

// SetWriteDeadline is ignored after Upgrade, where the stall limit takes its place.
func (c *Conn) SetWriteDeadline(deadline time.Time) error {
	if c.upgraded.Load() {
		return nil
	}
	return c.Conn.SetWriteDeadline(deadline)
}

// Send writes frames that must arrive, queueing what the socket does not take at once.
func (c *Conn) Send(frames []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.send(frames)
}

// Offer writes frames that a later state can replace. It declines while the peer is behind.
func (c *Conn) Offer(frames []byte) (taken bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.flushing {
		return false
	}
	c.send(frames)
	return true
}

func (c *Conn) send(frames []byte) {
	switch {
	case c.closed || c.closeCode.Load() != 0:
	case !c.flushing:
		if rest := frames[c.writeNow(frames):]; len(rest) > 0 {
			c.backlog, c.flushing = append(c.backlog, rest...), true
			go c.flush()
		}
	case len(c.backlog)+len(frames) > maxBacklogBytes:
		c.close()
	default:
		c.backlog = append(c.backlog, frames...)
	}
}

// writeNow returns how much the kernel took. After an error that is nothing, and flush then meets the error too.
func (c *Conn) writeNow(data []byte) (written int) {
	_ = c.raw.Control(func(fd uintptr) {
		n, _ := syscall.Write(int(fd), data)
		written = max(n, 0)
	})
	return written
}

// flush runs only while a peer is behind, so a healthy socket needs no goroutine for writing.
func (c *Conn) flush() {
	for {
		c.mu.Lock()
		data := c.backlog
		c.backlog, c.flushing = nil, len(data) > 0
		c.mu.Unlock()
		if len(data) == 0 {
			return
		}
		_ = c.Conn.SetWriteDeadline(time.Now().Add(c.stallLimit)) // if this fails, so does the write
		if _, err := c.Conn.Write(data); err != nil {
			c.stopWriting(err)
			return
		}
	}
}

// stopWriting drops a stalled peer. One that has gone is left to the reader, which may still hold its last clicks.
func (c *Conn) stopWriting(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed, c.backlog, c.flushing = true, nil, false
	if timeout, ok := err.(net.Error); ok && timeout.Timeout() { //nolint:errorlint // Write returns it unwrapped
		c.close()
	}
}

// CloseWith sends a close frame as the last one. Reading ends when the peer answers, or after a short grace.
func (c *Conn) CloseWith(code int, reason string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.send(closeFrame(code, reason))
	if c.closeCode.CompareAndSwap(0, int32(code)) {
		_ = c.SetReadDeadline(time.Now().Add(closeGrace)) // fails only if already closed
	}
}

// CloseCode is the code given to CloseWith, or 0.
func (c *Conn) CloseCode() int { return int(c.closeCode.Load()) }

// Drain discards what the peer is still sending. Closing on unread data resets the connection,
// and the peer would then lose the close frame that says why.
func (c *Conn) Drain() {
	_ = c.Conn.(*net.TCPConn).CloseWrite()
	_ = c.SetReadDeadline(time.Now().Add(closeGrace))
	_, _ = io.Copy(io.Discard, c.Conn)
}

// Close may be called from anywhere, any number of times.
func (c *Conn) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.close()
	return nil
}

func (c *Conn) close() {
	c.closed, c.backlog = true, nil
	if c.release != nil {
		_ = c.Conn.Close() // nothing is left to do if this fails
		c.release()
		c.release = nil
	}
}
