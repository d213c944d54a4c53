package api

import (
	"errors"
	"time"

	"github.com/gofiber/fiber/v2"
	"golang.org/x/time/rate"

	"pulseboard/internal/refusal"
	"pulseboard/internal/store"
)

var statusOf = map[refusal.Code]int{
	refusal.BadMessage:      fiber.StatusBadRequest,
	refusal.VersionMismatch: fiber.StatusBadRequest,
	refusal.NicknameInvalid: fiber.StatusBadRequest,
	refusal.ScoreOutOfRange: fiber.StatusBadRequest,
	refusal.TokenInvalid:    fiber.StatusUnauthorized,
	refusal.Unauthorized:    fiber.StatusUnauthorized,
	refusal.Forbidden:       fiber.StatusForbidden,
	refusal.Banned:          fiber.StatusForbidden,
	refusal.NotFound:        fiber.StatusNotFound,
	refusal.NicknameTaken:   fiber.StatusConflict,
	refusal.NotJoined:       fiber.StatusConflict,
	refusal.Conflict:        fiber.StatusConflict,
	refusal.RateLimited:     fiber.StatusTooManyRequests,
	refusal.Unavailable:     fiber.StatusServiceUnavailable,
}

// Fiber's own errors get words of ours, because its messages can quote the request.
var fiberRefusals = map[int]*refusal.Error{
	fiber.StatusNotFound:                    refusal.New(refusal.NotFound, "there is nothing at this path"),
	fiber.StatusMethodNotAllowed:            refusal.New(refusal.NotFound, "this path does not take this method"),
	fiber.StatusRequestTimeout:              refusal.New(refusal.BadMessage, "the request took too long to arrive"),
	fiber.StatusRequestEntityTooLarge:       refusal.New(refusal.BadMessage, "the body is larger than %d bytes", maxMessageBytes),
	fiber.StatusRequestHeaderFieldsTooLarge: refusal.New(refusal.BadMessage, "the URL and headers are larger than %d bytes", maxHeaderBytes),
	fiber.StatusUpgradeRequired:             refusal.New(refusal.BadMessage, "this path takes only a WebSocket handshake; a proxy must pass Upgrade on"),
}

// An outage fails every request, and one line a second says as much as all of them.
var failureLog = rate.Sometimes{Interval: time.Second}

// sendError is the one place where errors become HTTP.
func (s *Server) sendError(c *fiber.Ctx, err error) error {
	status := 0
	if fromFiber, ok := errors.AsType[*fiber.Error](err); ok {
		status, err = fiber.StatusBadRequest, refusal.New(refusal.BadMessage, "the request is not valid HTTP")
		if known := fiberRefusals[fromFiber.Code]; known != nil {
			status, err = fromFiber.Code, known
		}
	}
	cause := s.refusalFor(err)
	if status == 0 {
		status = statusOf[cause.Code]
	}
	switch status {
	case fiber.StatusUnauthorized:
		c.Set(fiber.HeaderWWWAuthenticate, "Bearer")
	case fiber.StatusTooManyRequests, fiber.StatusServiceUnavailable:
		c.Set(fiber.HeaderRetryAfter, "1")
	}
	return c.Status(status).JSON(cause)
}

// refusalFor returns what a client is told of an error, counts it, and logs what the client is not told.
func (s *Server) refusalFor(err error) *refusal.Error {
	cause := refusal.From(err)
	if store.HasCode(err, "OOM") {
		cause = refusal.ErrOutOfMemory
	}
	if !errors.Is(err, cause) {
		failureLog.Do(func() { s.Log.Warn("a request failed", "error", err) })
	}
	s.Metrics.Refusals.WithLabelValues(string(cause.Code)).Inc()
	return cause
}

func badMessage(format string, args ...any) error {
	return refusal.New(refusal.BadMessage, format, args...)
}
