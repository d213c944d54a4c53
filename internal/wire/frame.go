// Package wire writes WebSocket frames to sockets without ever blocking the caller.
// The WebSocket library does the handshake and all reading. Writing here lets a frame be encoded once for every
// viewer, and lets several frames share one system call.
package wire

import (
	"encoding/binary"
	"math"

	"github.com/goccy/go-json"

	"pulseboard/internal/refusal"
)

// Close codes. Clients retry after those below 4000, and stop after the rest.
const (
	CloseGoingAway = 1001
	CloseFlood     = 1008
	CloseBanned    = 4003
	CloseErased    = 4004
)

const (
	opText  = 0x81
	opClose = 0x88
	opPing  = 0x89
)

// KeepAlive is a protocol ping. It keeps proxies from cutting a quiet socket, and the pong shows that the peer exists.
var KeepAlive = frame(opPing, nil)

// Body is a message's fields, encoded as a JSON object.
type Body []byte

// Encode takes one of this program's own types, which always marshal. A Body is returned as it is.
func Encode(fields any) Body {
	if encoded, ok := fields.(Body); ok {
		return encoded
	}
	encoded, err := json.Marshal(fields)
	if err != nil {
		panic(err)
	}
	return encoded
}

// Message frames {"type": kind, "id": requestID, ...fields}. requestID is JSON, or empty for none.
func Message(kind, requestID string, fields any) []byte {
	body := Encode(fields)
	text := make([]byte, 0, len(kind)+len(requestID)+len(body)+16)
	text = append(append(append(text, `{"type":"`...), kind...), '"')
	if requestID != "" {
		text = append(append(text, `,"id":`...), requestID...)
	}
	if len(body) > len("{}") {
		text = append(text, ',')
	}
	return frame(opText, append(text, body[1:]...))
}

// Answers frames a message once for each request that it answers, or once without an id if there is none.
func Answers(kind string, requestIDs []string, fields any) (frames []byte) {
	if len(requestIDs) == 0 {
		return Message(kind, "", fields)
	}
	body := Encode(fields)
	for _, requestID := range requestIDs {
		frames = append(frames, Message(kind, requestID, body)...)
	}
	return frames
}

// Problem is the body of an Error message.
type Problem struct {
	*refusal.Error
	// Board is set when a board can no longer be watched.
	Board string `json:"board,omitempty"`
	// Count is how many clicks were refused.
	Count int64 `json:"count,omitempty"`
}

func closeFrame(code int, reason string) []byte {
	return frame(opClose, append(binary.BigEndian.AppendUint16(nil, uint16(code)), reason...))
}

func frame(opcode byte, payload []byte) []byte {
	framed := append(make([]byte, 0, len(payload)+10), opcode)
	switch size := len(payload); {
	case size < 126:
		framed = append(framed, byte(size))
	case size <= math.MaxUint16:
		framed = binary.BigEndian.AppendUint16(append(framed, 126), uint16(size))
	default:
		framed = binary.BigEndian.AppendUint64(append(framed, 127), uint64(size))
	}
	return append(framed, payload...)
}
