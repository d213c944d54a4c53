package load

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/gobwas/ws"
	"github.com/tidwall/gjson"

	"pulseboard/benchmark/trial"
)

const readSize = 4096

// centrifugePing is both the ping and the pong of centrifuge's protocol.
const centrifugePing = "{}"

// Socket is a WebSocket client. One goroutine may read it while others send.
type Socket struct {
	conn    io.ReadWriteCloser
	unread  []byte
	release func() bool
	// Bytes is the size on the wire of all the messages read so far.
	Bytes int
}

// Dial opens a socket that closes when ctx ends.
func Dial(ctx context.Context, url string) (*Socket, error) {
	conn, early, _, err := ws.Dialer{Timeout: trial.Patience}.Dial(ctx, url)
	if err != nil {
		return nil, fmt.Errorf("open a socket: %w", err)
	}
	s := &Socket{conn: conn, release: context.AfterFunc(ctx, func() { _ = conn.Close() })}
	if early != nil {
		buffered, _ := early.Peek(early.Buffered())
		s.unread = slices.Clone(buffered)
		ws.PutReader(early)
	}
	return s, nil
}

// Send writes one or more frames.
func (s *Socket) Send(frames []byte) error {
	_, err := s.conn.Write(frames)
	return err
}

// Next waits for a message.
func (s *Socket) Next() ([]byte, error) {
	for {
		if message, err := s.buffered(); message != nil || err != nil {
			return message, err
		}
		if len(s.unread) == cap(s.unread) {
			s.unread = slices.Grow(s.unread, readSize)
		}
		n, err := s.conn.Read(s.unread[len(s.unread):cap(s.unread)])
		if err != nil {
			return nil, fmt.Errorf("read a socket: %w", err)
		}
		s.unread = s.unread[:len(s.unread)+n]
	}
}

// Ask sends frames and waits for a message of the given type. An Error message is an error.
func (s *Socket) Ask(frames []byte, reply string) (gjson.Result, error) {
	defer time.AfterFunc(trial.Patience, func() { _ = s.conn.Close() }).Stop()
	if err := s.Send(frames); err != nil {
		return gjson.Result{}, err
	}
	for {
		message, err := s.Next()
		if err == nil {
			err = refusal(message)
		}
		if err != nil {
			return gjson.Result{}, fmt.Errorf("wait for %s: %w", reply, err)
		}
		if Is(message, reply) {
			return gjson.ParseBytes(message), nil
		}
	}
}

// buffered takes the next message that has already been read, if any, and answers pings on the way.
func (s *Socket) buffered() ([]byte, error) {
	for {
		payload, size := cutFrame(s.unread)
		if size == 0 {
			return nil, nil
		}
		op := ws.OpCode(s.unread[0] & 0x0f)
		s.unread = s.unread[size:]
		var pong []byte
		switch {
		case op == ws.OpPing:
			pong = compile(ws.NewPongFrame(payload))
		case op != ws.OpText:
			return nil, fmt.Errorf("the server sent a frame with opcode %d: %q", op, payload)
		case string(payload) == centrifugePing:
			pong = Frame(centrifugePing)
		default:
			s.Bytes += size
			return payload, nil
		}
		if err := s.Send(pong); err != nil {
			return nil, err
		}
	}
}

func refusal(message []byte) error {
	if Is(message, "Error") {
		return fmt.Errorf("the server answered %s", message)
	}
	return nil
}
