// Package api serves the WebSocket protocol, the HTTP API and the pages. It is the only importer of Fiber.
package api

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"time"

	"github.com/goccy/go-json"
	"github.com/gofiber/fiber/v2"

	"pulseboard/internal/metrics"
	"pulseboard/internal/runner"
	"pulseboard/internal/store"
	"pulseboard/internal/wire"
	"pulseboard/leaderboard"
	"pulseboard/notify"
	"pulseboard/presence"
)

const (
	protocolVersion = 1
	maxMessageBytes = 16 << 10
	// A friends list of 1,000 long ids must fit in the request line.
	maxHeaderBytes = 64 << 10
	idleTimeout    = 75 * time.Second
	// It covers a whole response, and so must allow a large CSV download on a slow link.
	writeTimeout = 10 * time.Minute
)

// Timeouts bound how long a client may hold on to the server.
type Timeouts struct {
	// Request is the time to send a whole request.
	Request time.Duration
	// Stall is how long a client that reads nothing is kept.
	Stall time.Duration
	// KeepAlive is the time between protocol pings. A socket that is silent for Silence is dropped.
	KeepAlive, Silence time.Duration
}

// DefaultTimeouts ping well inside the minute after which proxies cut a quiet socket.
func DefaultTimeouts() Timeouts {
	return Timeouts{Request: 10 * time.Second, Stall: 15 * time.Second, KeepAlive: 25 * time.Second, Silence: time.Minute}
}

// Options are the parts that the API stands on, and its own settings.
type Options struct {
	Store    *store.Store
	Game     *leaderboard.Game
	Writer   *leaderboard.Writer
	Roster   presence.Roster
	Hub      *notify.Hub
	Listener *notify.Listener
	Rules    runner.Rules
	Metrics  *metrics.Metrics
	Log      *slog.Logger

	Address        string
	GameName       string
	Build          string
	Access         leaderboard.Access
	Demo           bool
	Webhooks       bool
	IPLimit        int
	TrustedProxies Proxies
	AllowedOrigins Origins
	Timeouts       Timeouts
}

// Server is the public side of one Pulseboard.
type Server struct {
	Options
	app       *fiber.App
	listener  *wire.Listener
	addresses *addressLimits
	sockets   *sockets
}

// Listen takes the address, so that a busy port is found before anything is served.
func Listen(options Options) (*Server, error) {
	s := &Server{Options: options, addresses: newAddressLimits(options.IPLimit), sockets: newSockets()}
	s.app = fiber.New(fiber.Config{
		DisableStartupMessage: true,
		CaseSensitive:         true,
		StrictRouting:         true,
		Immutable:             true, // request strings outlive their handler in shared batches
		ReduceMemoryUsage:     true, // a socket keeps no HTTP buffers
		ReadBufferSize:        maxHeaderBytes,
		BodyLimit:             maxMessageBytes,
		ReadTimeout:           options.Timeouts.Request,
		IdleTimeout:           idleTimeout,
		WriteTimeout:          writeTimeout,
		JSONEncoder:           json.Marshal, // rows take a quarter of the standard library's time
		ErrorHandler:          s.sendError,

		DisablePreParseMultipartForm: true,
	})
	s.app.Server().KeepHijackedConns = true // a socket outlives its handler, and closes itself
	if err := s.addRoutes(); err != nil {
		return nil, err
	}
	var err error
	s.listener, err = wire.Listen(options.Address, options.Timeouts.Request, s.admitPeer)
	return s, err
}

// Addr is the address that the server listens on.
func (s *Server) Addr() net.Addr { return s.listener.Addr() }

// Serve answers clients until Shutdown.
func (s *Server) Serve() error { return s.app.Listener(s.listener) }

// Shutdown stops accepting, finishes the requests in progress, and closes every socket with "going away".
// It returns when all that clients sent before that has been handed to the writer, or ctx ends.
func (s *Server) Shutdown(ctx context.Context) error {
	s.sockets.goAway()
	err := s.app.ShutdownWithContext(ctx)
	_ = s.listener.Close() // already closed, unless Serve never began
	s.sockets.wait()
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, net.ErrClosed) {
		return nil // a client that never finished its request loses nothing
	}
	return err
}
