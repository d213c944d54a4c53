package api

import (
	"bytes"
	"errors"
	"io"
	"net/netip"
	"sync"
	"sync/atomic"

	fastws "github.com/fasthttp/websocket"
	"github.com/gofiber/contrib/websocket"
	"github.com/gofiber/fiber/v2"
	"golang.org/x/time/rate"

	"pulseboard/internal/refusal"
	"pulseboard/internal/wire"
	"pulseboard/leaderboard"
	"pulseboard/notify"
)

const (
	readBufferBytes = 128

	messagesPerSecond, messageBurst = 50, 200

	socketLocal = "socket"
)

var frameBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// socket is one WebSocket client. Its only goroutine reads; anyone may write, through conn.
type socket struct {
	server       *Server
	conn         *wire.Conn
	address      netip.Addr
	wantsChanges bool
	viewer       *notify.Viewer
	// player is nil until the socket has joined.
	player *leaderboard.Connection

	messages, refusals *rate.Limiter

	// heardAt is the last frame of any kind. activeAt is the last that refreshed presence, or 0 if no Ping is wanted.
	heardAt, activeAt atomic.Int64
	// Only the keep-alive job uses these.
	pingedAt, keptAliveAt int64
}

func (s *Server) admitSocket(c *fiber.Ctx) error {
	address := s.clientAddress(c)
	if s.addresses.sockets.isFull(address) {
		return s.tooManySockets()
	}
	c.Locals(socketLocal, &socket{
		server:       s,
		conn:         c.Context().Conn().(*wire.Conn),
		address:      address,
		wantsChanges: c.Query("updates") == "changes",
		messages:     rate.NewLimiter(messagesPerSecond, messageBurst),
		refusals:     rate.NewLimiter(refusalsPerSecond, refusalBurst),
	})
	// The library would keep a copy of them for as long as the socket lives.
	c.Request().Header.DelAllCookies()
	return c.Next()
}

func (s *Server) tooManySockets() error {
	return refusal.New(refusal.RateLimited, "more than %d sockets from this address", s.IPLimit)
}

func (s *Server) socketHandler() fiber.Handler {
	return websocket.New(func(upgraded *websocket.Conn) {
		// The wrapper goes back to a pool when this returns, so only the connection inside it is kept.
		k, frames := upgraded.Locals(socketLocal).(*socket), upgraded.Conn
		switch {
		case !k.open():
			_ = k.conn.Close() // never fails
		case k.conn.IsReadBy(frames.NetConn()):
			// A fresh goroutine has a small stack and holds nothing of the request, which halves a socket's memory.
			go k.serve(frames)
		default:
			// The client sent frames with its handshake. They are in a buffer that is reused once this returns.
			k.serve(frames)
		}
	}, websocket.Config{
		ReadBufferSize:  readBufferBytes,
		WriteBufferPool: &sync.Pool{}, // never drawn from: it keeps the library from making a buffer a socket
		RecoverHandler:  func(*websocket.Conn) { s.logPanic(recover()) },
	})
}

// open reports whether the socket is to be served.
func (k *socket) open() bool {
	s := k.server
	k.conn.Upgrade(s.Timeouts.Stall)
	// admitSocket only looked, because a handshake that fails never gets here to give its place back.
	if !s.addresses.sockets.take(k.address) {
		k.conn.CloseWith(wire.CloseFlood, s.tooManySockets().Error())
		return false
	}
	if !s.sockets.add(k) {
		s.addresses.sockets.release(k.address)
		return false
	}
	k.viewer = s.Hub.Connect(k.conn, k.wantsChanges)
	if s.Access.CheckAnonymous(true) == nil {
		_ = k.viewer.Watch(leaderboard.LiveBoard, "") // the first watch is within the limit
	}
	return true
}

func (k *socket) serve(frames *fastws.Conn) {
	defer k.close()
	frames.SetReadLimit(maxMessageBytes)
	frames.SetPongHandler(func(string) error {
		k.heardAt.Store(tick())
		return nil
	})
	var err error
	for err == nil {
		var kind int
		var frame io.Reader
		if kind, frame, err = frames.NextReader(); err == nil {
			err = k.receive(kind, frame)
		}
	}
	if errors.Is(err, fastws.ErrReadLimit) {
		k.conn.Drain()
	}
}

// close also stops a panic, which then costs this socket and no other.
func (k *socket) close() {
	k.server.logPanic(recover())
	k.closePlayer()
	k.viewer.Close()
	_ = k.conn.Close() // never fails
	k.server.addresses.sockets.release(k.address)
	k.server.sockets.remove(k)
}

func (k *socket) closePlayer() {
	if k.player != nil {
		k.player.Close()
	}
}

func (k *socket) receive(kind int, reader io.Reader) error {
	frame := frameBuffers.Get().(*bytes.Buffer)
	defer frameBuffers.Put(frame)
	frame.Reset()
	if _, err := frame.ReadFrom(reader); err != nil {
		return err
	}
	k.heardAt.Store(tick())

	// When the server goes away, clicks sent before the client knew still count. After any other close they do not.
	switch code := k.conn.CloseCode(); {
	case code != 0 && code != wire.CloseGoingAway:
	case kind != websocket.TextMessage:
		k.refuse(badMessage("frames must be text, not binary"), "")
	default:
		if requestID, err := k.handle(frame.Bytes()); err != nil {
			k.refuse(err, requestID)
		}
	}
	return nil
}
