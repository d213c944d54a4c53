// Package refusal holds the errors that clients are shown: a fixed code and a message that names the cause.
package refusal

import (
	"errors"
	"fmt"
)

// Code is the machine-readable half of an Error.
type Code string

// The codes of the public protocol.
const (
	BadMessage      Code = "bad_message"
	UnknownType     Code = "unknown_type"
	VersionMismatch Code = "version_mismatch"
	NotJoined       Code = "not_joined"
	NicknameInvalid Code = "nickname_invalid"
	NicknameTaken   Code = "nickname_taken"
	TokenInvalid    Code = "token_invalid"
	Unauthorized    Code = "unauthorized"
	Forbidden       Code = "forbidden"
	NotFound        Code = "not_found"
	Conflict        Code = "conflict"
	RateLimited     Code = "rate_limited"
	ScoreOutOfRange Code = "score_out_of_range"
	ScoreRejected   Code = "score_rejected"
	Banned          Code = "banned"
	Unavailable     Code = "unavailable"
)

// Error is safe to send to a client as it is.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// ErrUnavailable stands in for every error that is not the client's to see.
var ErrUnavailable = &Error{Unavailable, "the server cannot reach its Redis right now; try again shortly"}

// ErrBanned answers whatever a banned player asks.
var ErrBanned = &Error{Banned, "this player is banned"}

// ErrOutOfMemory answers a write that Redis has no room for.
var ErrOutOfMemory = &Error{Unavailable, "the server is out of memory and cannot store this"}

// New makes a refusal.
func New(code Code, format string, args ...any) *Error {
	return &Error{code, fmt.Sprintf(format, args...)}
}

// From returns the refusal inside err, or ErrUnavailable if there is none.
func From(err error) *Error {
	if refused, ok := errors.AsType[*Error](err); ok {
		return refused
	}
	return ErrUnavailable
}

// Is reports whether err holds a refusal with this code.
func Is(err error, code Code) bool {
	refused, ok := errors.AsType[*Error](err)
	return ok && refused.Code == code
}
