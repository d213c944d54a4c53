package load

import (
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"pulseboard/benchmark/trial"
)

// drainPause lets frames gather, so that the server's writes seldom pay for waking their reader.
const drainPause = 5 * time.Millisecond

// Drain reads thousands of sockets on one goroutine and only counts what arrives: one
// system call a frame at most. A closed socket or an Error message fails the trial.
type Drain struct {
	t     *trial.T
	epoll int

	mu       sync.Mutex
	sockets  map[int32]*Socket
	messages int
	bytes    int
}

// NewDrain starts a drain that lasts as long as the trial.
func NewDrain(t *trial.T) *Drain {
	epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	t.Check(err)
	d := &Drain{t: t, epoll: epoll, sockets: map[int32]*Socket{}}
	t.Cleanup(d.close)
	t.Go(d.run)
	return d
}

// Adopt takes over reading a socket, which its owner may still send on.
func (d *Drain) Adopt(s *Socket) {
	d.t.Require(s.release(), "the socket is closed")
	fd, err := detach(s.conn.(*net.TCPConn))
	d.t.Check(err)
	s.conn = os.NewFile(uintptr(fd), "socket")

	d.mu.Lock()
	defer d.mu.Unlock()
	d.sockets[int32(fd)] = s
	d.count(s)
	d.t.Check(unix.EpollCtl(d.epoll, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{Events: unix.EPOLLIN, Fd: int32(fd)}))
}

// Received returns how many messages have arrived, and the sum of their payloads' sizes.
func (d *Drain) Received() (messages, bytes int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.messages, d.bytes
}

// detach moves a connection out of Go's poller, which would wake for every frame, to a blocking descriptor.
func detach(conn *net.TCPConn) (fd int, err error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0, err
	}
	var dupErr error
	err = raw.Control(func(own uintptr) { fd, dupErr = unix.FcntlInt(own, unix.F_DUPFD_CLOEXEC, 0) })
	if err = errors.Join(err, dupErr, conn.Close()); err != nil {
		return 0, err
	}
	timeout := unix.NsecToTimeval(trial.Patience.Nanoseconds())
	return fd, errors.Join(unix.SetNonblock(fd, false), unix.SetsockoptTimeval(fd, unix.SOL_SOCKET, unix.SO_SNDTIMEO, &timeout))
}

func (d *Drain) run() {
	events := make([]unix.EpollEvent, 512)
	scratch := make([]byte, 256<<10)
	for d.t.Err() == nil {
		ready, err := unix.EpollWait(d.epoll, events, 0)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		d.t.Check(err)
		for _, event := range events[:ready] {
			d.read(event.Fd, scratch)
		}
		if ready < len(events) {
			time.Sleep(drainPause)
		}
	}
}

func (d *Drain) read(fd int32, scratch []byte) {
	d.mu.Lock()
	defer d.mu.Unlock()
	s := d.sockets[fd]
	kept := copy(scratch, s.unread)
	n, err := s.conn.Read(scratch[kept:])
	if err != nil {
		d.t.Check(fmt.Errorf("the server dropped a socket: %w", err))
	}
	s.unread = scratch[:kept+n]
	d.count(s)
}

func (d *Drain) count(s *Socket) {
	for {
		message, err := s.buffered()
		d.t.Check(err)
		if message == nil {
			s.unread = slices.Clone(s.unread)
			return
		}
		d.t.Check(refusal(message))
		d.messages++
		d.bytes += len(message)
	}
}

func (d *Drain) close() {
	for _, s := range d.sockets {
		_ = s.conn.Close()
	}
	_ = unix.Close(d.epoll)
}
