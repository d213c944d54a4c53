package wire

import (
	"errors"
	"fmt"
	"math"
	"net"
	"net/netip"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	// Redis connections, logs and the like must still find descriptors when sockets have taken the rest.
	reservedFiles = 64
	acceptPause   = 50 * time.Millisecond

	fullBody = `{"code":"unavailable","message":"too many connections are open, in all or from this address"}`
)

var fullResponse = fmt.Appendf(nil, "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nRetry-After: 1\r\n"+
	"Content-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", len(fullBody), fullBody)

// Admit may refuse a peer. Otherwise it returns what to call when the connection closes.
type Admit func(peer netip.Addr) (release func(), ok bool)

// Listener accepts *Conn, and refuses connections before the process runs out of file descriptors.
type Listener struct {
	*net.TCPListener
	firstByteTimeout time.Duration
	capacity         int64
	open             atomic.Int64
	admit            Admit
}

// Listen serves on IPv4 or IPv6. A connection that sends nothing is dropped after firstByteTimeout.
func Listen(address string, firstByteTimeout time.Duration, admit Admit) (*Listener, error) {
	var files syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &files); err != nil {
		return nil, err
	}
	tcp, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	limit := int64(min(files.Cur, math.MaxInt32))
	capacity := limit - min(reservedFiles, limit/2)
	return &Listener{TCPListener: tcp.(*net.TCPListener), firstByteTimeout: firstByteTimeout, capacity: capacity, admit: admit}, nil
}

// Accept fails only once the listener is closed, because the HTTP server stops at the first error.
func (l *Listener) Accept() (net.Conn, error) {
	for {
		tcp, err := l.AcceptTCP()
		if errors.Is(err, net.ErrClosed) {
			return nil, err
		}
		if err != nil {
			time.Sleep(acceptPause)
			continue
		}
		if conn := l.wrap(tcp); conn != nil {
			return conn, nil
		}
		_, _ = tcp.Write(fullResponse) // a courtesy, which a fresh socket's buffer always takes
		_ = tcp.Close()
	}
}

// wrap returns nil if there is no room for the connection.
func (l *Listener) wrap(tcp *net.TCPConn) *Conn {
	raw, err := tcp.SyscallConn()
	if err != nil || l.open.Load() >= l.capacity {
		return nil
	}
	releasePeer, ok := l.admit(tcp.RemoteAddr().(*net.TCPAddr).AddrPort().Addr())
	if !ok {
		return nil
	}
	l.open.Add(1)
	_ = tcp.SetReadDeadline(time.Now().Add(l.firstByteTimeout)) // fails only if already closed
	return &Conn{Conn: tcp, raw: raw, release: func() {
		l.open.Add(-1)
		releasePeer()
	}}
}
