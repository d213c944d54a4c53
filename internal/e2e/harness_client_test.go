package e2e

import (
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fasthttp/websocket"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// client is one WebSocket. It keeps every message that it receives.
type client struct {
	t    *testing.T
	conn *websocket.Conn
	// ID and Token are set by the last Welcome that join or resume waited for.
	ID, Token string
	// answersPings makes the client send a Heartbeat for each Ping, as the SDK does. It is off at first.
	answersPings atomic.Bool

	writing sync.Mutex

	mu       sync.Mutex
	messages []gjson.Result
	read     map[string]int // for each type, the index after the last message that await took
	arrived  chan struct{}
	closed   chan struct{}
	closeErr error
}

// dialURL connects to a WebSocket URL, and closes it when the test ends. headers are names and values in turn.
func dialURL(t *testing.T, url string, headers ...string) *client {
	t.Helper()
	header := http.Header{}
	for i := 0; i < len(headers); i += 2 {
		header.Add(headers[i], headers[i+1])
	}
	conn, reply, err := websocket.DefaultDialer.Dial(url, header)
	require.NoError(t, err)
	require.NoError(t, reply.Body.Close())
	return newClient(t, conn)
}

func newClient(t *testing.T, conn *websocket.Conn) *client {
	c := &client{t: t, conn: conn, read: map[string]int{}, arrived: make(chan struct{}, 1), closed: make(chan struct{})}
	go c.receive()
	t.Cleanup(c.close)
	return c
}

func (s *server) socketURL() string { return "ws" + strings.TrimPrefix(s.URL, "http") + "/ws" }

// dial connects without joining.
func (s *server) dial(headers ...string) *client {
	s.t.Helper()
	return dialURL(s.t, s.socketURL(), headers...)
}

// join connects as a new guest.
func (s *server) join(nickname string) *client {
	s.t.Helper()
	c := s.dial()
	c.joinWith(object{"nickname": nickname})
	return c
}

// resume connects with a token.
func (s *server) resume(token string) *client {
	s.t.Helper()
	c := s.dial()
	c.joinWith(object{"token": token})
	return c
}

// joinWith sends NewUser and returns the Welcome.
func (c *client) joinWith(fields object) gjson.Result {
	c.t.Helper()
	c.send("NewUser", fields)
	welcome := c.await("Welcome")
	c.ID, c.Token = welcome.Get("playerId").Str, welcome.Get("token").Str
	return welcome
}

func (c *client) receive() {
	defer close(c.closed)
	for {
		_, frame, err := c.conn.ReadMessage()
		if err != nil {
			c.closeErr = err
			return
		}
		message := gjson.ParseBytes(frame)
		if message.Get("type").Str == "Ping" && c.answersPings.Load() {
			_ = c.write(`{"type":"Heartbeat"}`) // a broken socket shows at the next read
		}
		c.mu.Lock()
		c.messages = append(c.messages, message)
		c.mu.Unlock()
		select {
		case c.arrived <- struct{}{}:
		default:
		}
	}
}

// write sends one text frame as it is. Any goroutine may call it.
func (c *client) write(frame string) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	return c.conn.WriteMessage(websocket.TextMessage, []byte(frame))
}

// send sends a message of a type, with the fields of any objects given.
func (c *client) send(kind string, fields ...object) {
	c.t.Helper()
	message := object{"type": kind}
	for _, more := range fields {
		maps.Copy(message, more)
	}
	require.NoError(c.t, c.write(asJSON(c.t, message)))
}

func (c *client) click(times int) {
	c.t.Helper()
	for range times {
		c.send("UserClick")
	}
}

// await returns the next message of a type.
func (c *client) await(kind string) gjson.Result {
	c.t.Helper()
	return c.awaitWhere(kind, func(gjson.Result) bool { return true })
}

// awaitWhere returns the next message of a type that matches, passing over earlier ones of that type.
func (c *client) awaitWhere(kind string, matches func(gjson.Result) bool) gjson.Result {
	c.t.Helper()
	timeout := time.After(patience)
	for isClosed := false; ; {
		if message, ok := c.take(kind, matches); ok {
			return message
		}
		if isClosed {
			c.t.Fatalf("the socket closed (%v) before the awaited %s; it had:\n%s", c.closeErr, kind, c.transcript())
		}
		select {
		case <-c.arrived:
		case <-c.closed:
			isClosed = true
		case <-timeout:
			c.t.Fatalf("the awaited %s never came; the socket had:\n%s", kind, c.transcript())
		}
	}
}

func (c *client) take(kind string, matches func(gjson.Result) bool) (gjson.Result, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.read[kind] < len(c.messages) {
		message := c.messages[c.read[kind]]
		if c.read[kind]++; message.Get("type").Str == kind && matches(message) {
			return message, true
		}
	}
	return gjson.Result{}, false
}

// awaitRanks waits for a RankUpdate of a board with exactly these "nickname:score" rows.
func (c *client) awaitRanks(board string, want ...string) gjson.Result {
	c.t.Helper()
	return c.awaitWhere("RankUpdate", func(update gjson.Result) bool {
		return update.Get("board").Str == board && slices.Equal(rowsOf(update.Get("ranks")), want)
	})
}

// awaitError requires the next Error to have this code.
func (c *client) awaitError(code string) gjson.Result {
	c.t.Helper()
	refused := c.await("Error")
	require.Equal(c.t, code, refused.Get("code").Str, refused.Raw)
	return refused
}

// sync returns once the server has read everything sent so far. Clicks may still be on their way to Redis.
func (c *client) sync() {
	c.t.Helper()
	c.send("GetTime")
	c.await("Time")
}

// all returns every message of a type received so far.
func (c *client) all(kind string) []gjson.Result {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(c.messages), func(message gjson.Result) bool { return message.Get("type").Str != kind })
}

func (c *client) transcript() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	var text strings.Builder
	for _, message := range c.messages[max(0, len(c.messages)-20):] {
		text.WriteString(message.Raw + "\n")
	}
	return text.String()
}

// awaitClose waits until the socket ends, and returns its close code.
func (c *client) awaitClose() int {
	c.t.Helper()
	select {
	case <-c.closed:
	case <-time.After(patience):
		c.t.Fatal("the socket stayed open")
	}
	if closed, ok := errors.AsType[*websocket.CloseError](c.closeErr); ok {
		return closed.Code
	}
	return websocket.CloseAbnormalClosure
}

// close drops the connection without a word, as a closed tab may.
func (c *client) close() {
	_ = c.conn.Close() // it may be closed already
	<-c.closed
}
