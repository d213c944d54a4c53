package wire

import (
	"io"
	"sync"
)

const readAheadBytes = 4 << 10

var readAheadBuffers = sync.Pool{New: func() any { return new([readAheadBytes]byte) }}

// readAhead lets the caller keep a tiny buffer for each socket, and still not make a system call for every few
// frames when a peer sends fast: a large buffer is borrowed only for as long as reads come back full.
type readAhead struct {
	borrowed *[readAheadBytes]byte
	unread   []byte
	wasFull  bool
	probed   bool
}

// Read is for one goroutine at a time.
func (c *Conn) Read(into []byte) (n int, err error) {
	if len(into) == 0 {
		c.probed = true
		return 0, nil
	}
	if len(c.unread) == 0 {
		// The HTTP server waits for a request by reading one byte, and the rest is sure to be with it.
		if moreIsLikely := c.wasFull || len(into) == 1; !moreIsLikely || len(into) >= readAheadBytes {
			n, err = c.Conn.Read(into)
			c.wasFull = n == len(into)
			return n, err
		}
		c.borrowed = readAheadBuffers.Get().(*[readAheadBytes]byte)
		n, err = c.Conn.Read(c.borrowed[:])
		c.unread, c.wasFull = c.borrowed[:n], n == readAheadBytes
	}
	n = copy(into, c.unread)
	if c.unread = c.unread[n:]; len(c.unread) == 0 {
		readAheadBuffers.Put(c.borrowed)
		c.borrowed, c.unread = nil, nil
	}
	return n, err
}

// IsReadBy reports whether a reader passes straight through to this connection.
// One with a buffer of its own answers an empty read by itself.
func (c *Conn) IsReadBy(reader io.Reader) bool {
	c.probed = false
	_, _ = reader.Read(nil) // only where it arrives matters
	return c.probed
}
