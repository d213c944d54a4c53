// Package load generates traffic. It shares the machine with what it measures,
// so messages are built ahead of time and decoded only where a figure needs it.
package load

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/gobwas/ws"
)

// The messages that never vary, ready to write.
var (
	Click     = Frame(`{"type":"UserClick"}`)
	Heartbeat = Frame(`{"type":"Heartbeat"}`)
)

// Frame formats a message as a masked text frame.
func Frame(format string, args ...any) []byte {
	return compile(ws.NewTextFrame(fmt.Appendf(nil, format, args...)))
}

func compile(frame ws.Frame) []byte { return ws.MustCompileFrame(ws.MaskFrame(frame)) }

// cutFrame returns the payload of a server's first frame in data, and the frame's
// size, which is 0 while it is incomplete. ws.ReadFrame would allocate for each.
func cutFrame(data []byte) (payload []byte, size int) {
	if len(data) < 2 {
		return nil, 0
	}
	header, length := 2, int(data[1])
	switch {
	case length == 126 && len(data) >= 4:
		header, length = 4, int(binary.BigEndian.Uint16(data[2:]))
	case length == 127 && len(data) >= 10:
		header, length = 10, int(binary.BigEndian.Uint64(data[2:]))
	}
	if len(data) < header+length {
		return nil, 0
	}
	return data[header : header+length], header + length
}

// Is reports whether a message has this type, without decoding it. Servers put the type first.
func Is(message []byte, kind string) bool {
	rest, found := bytes.CutPrefix(message, []byte(`{"type":"`))
	return found && len(rest) > len(kind) && string(rest[:len(kind)]) == kind && rest[len(kind)] == '"'
}
