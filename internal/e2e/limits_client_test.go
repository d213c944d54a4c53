package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/fasthttp/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pulseboard/internal/api"
	"pulseboard/internal/app"
)

const maxMessageBytes = 16 << 10

func (s *server) dialTCP() net.Conn {
	s.t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
	require.NoError(s.t, err)
	require.NoError(s.t, conn.SetDeadline(time.Now().Add(patience)))
	s.t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// sendRaw sends bytes that no HTTP client would, on a new connection.
func (s *server) sendRaw(text string) net.Conn {
	s.t.Helper()
	conn := s.dialTCP()
	_, err := io.WriteString(conn, text)
	require.NoError(s.t, err)
	return conn
}

func readResponse(t *testing.T, conn net.Conn) response {
	t.Helper()
	reply, err := http.ReadResponse(bufio.NewReader(conn), nil)
	require.NoError(t, err)
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	require.NoError(t, err)
	return response{gjson.ParseBytes(body), reply.StatusCode, reply.Header, string(body)}
}

// dialDeaf opens a socket that reads nothing, and so answers nothing, not even a close frame.
func (s *server) dialDeaf() *websocket.Conn {
	s.t.Helper()
	dialer := websocket.Dialer{NetDial: func(string, string) (net.Conn, error) { return s.dialTCP(), nil }}
	conn, reply, err := dialer.Dial(s.socketURL(), nil)
	require.NoError(s.t, err)
	require.NoError(s.t, reply.Body.Close())
	return conn
}

func withTimeouts(change func(*api.Timeouts)) func(*app.Config) {
	return func(config *app.Config) {
		config.Timeouts = api.DefaultTimeouts()
		change(&config.Timeouts)
	}
}

// padded returns an object with these fields and exactly this many bytes.
func padded(fields string, size int) string {
	return "{" + fields + strings.Repeat(" ", size-len(fields)-2) + "}"
}

func nestedArrays(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func TestBadFramesGetAnErrorAndCostNobodyAnything(t *testing.T) {
	t.Parallel()
	s := startAlone(t, neverLapses)
	mia, zed := s.join("mia"), s.join("zed")
	for _, c := range []struct{ frame, code, cause string }{
		{``, "bad_message", "not valid JSON"},
		{`click`, "bad_message", "not valid JSON"},
		{`{"type":"UserClick"`, "bad_message", "not valid JSON"},
		{`{"type":"UserClick"}{"type":"UserClick"}`, "bad_message", "not valid JSON"},
		{`[{"type":"UserClick"}]`, "bad_message", "must be an object"},
		{`{}`, "bad_message", "type is missing"},
		{`{"type":7}`, "bad_message", "type must be a string"},
		{`{"type":"UserClick","nickname":["mia"]}`, "bad_message", "nickname must be a string"},
		{`{"type":"UserClick","id":{}}`, "bad_message", "id must be"},
		{`{"type":"UserClick","id":"` + strings.Repeat("x", 200) + `"}`, "bad_message", "128 bytes"},
		{`{"type":"UserClick","more":` + nestedArrays(32) + `}`, "bad_message", "deeper than 32"},
		{strings.Repeat("[", maxMessageBytes), "bad_message", "deeper than 32"},
		{`{"type":"UserClick","nickname":"zed"}`, "forbidden", "only for the player"},
		{`{"type":"UserInactive","nickname":"zed"}`, "forbidden", "only for the player"},
		{`{"type":"userclick"}`, "unknown_type", "userclick"},
		{`{"type":"Subscribe"}`, "bad_message", "board is missing"},
		{`{"type":"Subscribe","board":"no\nboard"}`, "not_found", "no such board"},
		{`{"type":"NewUser","token":7}`, "bad_message", "token must be a string"},
		{`{"type":"NewUser","token":"a.b.c"}`, "token_invalid", "not a JWT"},
		{`{"type":"NewUser","nickname":"amy","version":"1"}`, "version_mismatch", "version 1"},
	} {
		require.NoError(t, mia.write(c.frame))
		assert.Contains(t, mia.awaitError(c.code).Get("message").Str, c.cause, c.frame)
	}
	require.NoError(t, mia.conn.WriteMessage(websocket.BinaryMessage, []byte(`{"type":"UserClick"}`)))
	assert.Contains(t, mia.awaitError("bad_message").Get("message").Str, "binary")

	require.NoError(t, mia.write(`{"type":"UserClick","more":`+nestedArrays(31)+`}`))
	s.awaitStored(mia, zed)
	assert.Equal(t, []string{"mia:1", "zed:0"}, s.ranking("live"))
	assert.Empty(t, zed.all("Error"))
}

func TestPlayingNeedsAJoinAndErrorsRepeatTheRequestID(t *testing.T) {
	t.Parallel()
	socket := startAlone(t).dial()
	for _, kind := range []string{"UserClick", "Heartbeat", "UserInactive"} {
		socket.send(kind, object{"id": kind})
		assert.Equal(t, kind, socket.awaitError("not_joined").Get("id").Str)
	}
}

func TestAnOversizedFrameClosesThatSocketAlone(t *testing.T) {
	t.Parallel()
	s := startAlone(t, neverLapses)
	mia := s.join("mia")
	for _, size := range []int{maxMessageBytes + 1, 1 << 20} {
		tab := s.resume(mia.Token)
		_ = tab.write(padded(`"type":"UserClick"`, size)) // the close may come before the write ends
		assert.Equal(t, websocket.CloseMessageTooBig, tab.awaitClose())
	}
	require.NoError(t, mia.write(padded(`"type":"UserClick"`, maxMessageBytes)))
	s.awaitStored(mia)
	assert.Equal(t, []string{"mia:1"}, s.ranking("live"))
	s.awaitStatus("sockets", "1")
}

func TestOversizedAndMalformedRequestsAreRefusedWithTheCause(t *testing.T) {
	t.Parallel()
	s := startAlone(t, neverLapses)
	assert.Equal(t, http.StatusCreated, s.request("", http.MethodPost, "/api/players", padded(`"nickname":"mia"`, maxMessageBytes)).Status)
	assert.Equal(t, http.StatusOK, s.request("", http.MethodGet, "/healthz", nil, "Cookie", strings.Repeat("c", 32<<10)).Status)
	s.request("", http.MethodPost, "/api/players", `{"nickname":"zed","more":`+nestedArrays(32)+`}`).
		requireRefusal(t, http.StatusBadRequest, "bad_message", "deeper than 32")

	const post = "POST /api/players HTTP/1.1\r\nHost: test\r\n"
	for _, c := range []struct {
		request string
		status  int
		cause   string
	}{
		{post + "Content-Length: 16385\r\n\r\n", http.StatusRequestEntityTooLarge, "larger than 16384 bytes"},
		{post + "Transfer-Encoding: chunked\r\n\r\n4001\r\n", http.StatusRequestEntityTooLarge, "larger than 16384 bytes"},
		{post + "Cookie: " + strings.Repeat("c", 64<<10), http.StatusRequestHeaderFieldsTooLarge, "larger than 65536 bytes"},
		{"not HTTP\r\n\r\n", http.StatusBadRequest, "not valid HTTP"},
		{"GET /ws HTTP/1.1\r\nHost: test\r\n\r\n", http.StatusUpgradeRequired, "WebSocket handshake"},
	} {
		readResponse(t, s.sendRaw(c.request)).requireRefusal(t, c.status, "bad_message", c.cause)
	}
	assert.Equal(t, []string{"mia"}, s.onlineNames())
}

func TestHalfARequestIsDroppedButAQuietSocketIsNot(t *testing.T) {
	t.Parallel()
	s := newStage(t).serveTuned(withTimeouts(func(timeouts *api.Timeouts) { timeouts.Request = 2 * time.Second }))
	socket := s.dial()
	silent := s.dialTCP()
	halves := []net.Conn{
		s.sendRaw("GET /healthz HTTP/1.1\r\nHost: te"),
		s.sendRaw("POST /api/players HTTP/1.1\r\nHost: test\r\nContent-Length: 50\r\n\r\n{"),
	}
	for _, half := range halves {
		readResponse(t, half).requireRefusal(t, http.StatusRequestTimeout, "bad_message", "too long")
	}
	for _, conn := range append(halves, silent) {
		_, err := io.ReadAll(conn)
		require.NoError(t, err, "the server closes it")
	}
	socket.sync()
}

func TestMessagesAreLimitedButClicksAreNotAmongThem(t *testing.T) {
	t.Parallel()
	s := startAlone(t, neverLapses, "--click-rate=0")
	mia := s.join("mia")
	for range 1000 {
		mia.send("GetTime")
	}
	mia.click(1000)
	mia.awaitRanks("live", "mia:1000")
	assert.Contains(t, mia.awaitError("rate_limited").Get("message").Str, "more than 50 messages a second")
	assert.GreaterOrEqual(t, len(mia.all("Time")), 199, "the burst, less the join")
	assert.Len(t, mia.all("Error"), 1000-len(mia.all("Time")))
}

func TestASocketWatchesAHundredBoardsAtMost(t *testing.T) {
	t.Parallel()
	s := newStage(t, "--appendonly", "no").serve()
	socket := s.dial()
	for i := range 100 {
		s.admin(http.MethodPut, fmt.Sprint("/api/boards/b", i), nil)
		socket.send("Subscribe", object{"board": fmt.Sprint("b", i), "id": i})
	}
	assert.EqualValues(t, 99, socket.awaitError("rate_limited").Get("id").Int(), "live is the hundredth")
	socket.send("Unsubscribe", object{"board": "live"})
	socket.send("Subscribe", object{"board": "b99"})
	socket.awaitRanks("b99")
}

func TestASustainedFloodClosesThatSocketAlone(t *testing.T) {
	t.Parallel()
	for name, frame := range map[string]string{"junk": "junk", "clicks": `{"type":"UserClick"}`} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := startAlone(t, neverLapses)
			flooder, mia := s.join("flooder"), s.join("mia")
			for range 10000 {
				_ = flooder.write(frame) // fails once the server has closed
			}
			assert.Equal(t, websocket.ClosePolicyViolation, flooder.awaitClose())
			mia.click(1)
			s.awaitStored(mia)
			assert.Contains(t, s.ranking("live"), "mia:1")
			assert.Empty(t, mia.all("Error"))
		})
	}
}

func TestTenSocketsOnTwoServersShareOnePlayersClickLimit(t *testing.T) {
	t.Parallel()
	const rate, burst, sent = 5, 10, 400
	st := newStage(t)
	servers := []*server{st.serve("--click-rate=5"), st.serve("--click-rate=5")}
	token := signToken(t, "1", "mia")
	var tabs []*client
	for i := range 10 {
		tabs = append(tabs, servers[i%2].resume(token))
	}

	started := time.Now()
	for i, tab := range tabs {
		tab.click(sent / len(tabs))
		// Going offline in between must not refill the allowance.
		for _, each := range tabs {
			each.send("UserInactive")
		}
		servers[i%2].awaitStored(tab)
	}
	allowed := burst + rate*time.Since(started).Seconds() + 1

	counted := servers[0].admin(http.MethodGet, "/api/boards/alltime/players/1", nil).Get("score").Int()
	assert.GreaterOrEqual(t, counted, int64(burst))
	assert.LessOrEqual(t, float64(counted), allowed)
	var refused int64
	for _, tab := range tabs {
		tab.sync()
		refused += tab.refusedClicks()
	}
	assert.Equal(t, sent-counted, refused, "every click either counted or was refused")
	tabs[0].awaitError("rate_limited")
}

// fillBuffers makes each RankUpdate of `live` about 40 KB, and returns a function that causes one.
func fillBuffers(s *server, reader *client) (update func()) {
	for i := range 40 {
		s.request(signToken(s.t, fmt.Sprint(i), strings.Repeat("n", 1000)), http.MethodPost, "/api/heartbeat", nil)
	}
	var score int64
	return func() {
		score++
		reader.click(1)
		reader.awaitWhere("RankUpdate", func(update gjson.Result) bool { return update.Get("ranks.0.score").Int() == score })
	}
}

func TestAViewerThatStopsReadingDelaysNobodyAndGetsTheNewestState(t *testing.T) {
	t.Parallel()
	const updates = 30
	s := newStage(t).serveTuned(withTimeouts(func(timeouts *api.Timeouts) { timeouts.Stall = time.Hour }), "--top=50", "--click-rate=0")
	isLast := func(update gjson.Result) bool { return update.Get("ranks.0.score").Int() == updates }
	update := fillBuffers(s, s.join("mia"))
	deaf := s.dialDeaf()
	var viewers []*client
	for range 48 {
		viewers = append(viewers, dialURL(t, s.socketURL()+"?updates=changes"))
	}
	for range updates {
		update()
	}
	for _, viewer := range viewers {
		viewer.awaitWhere("RankUpdate", func(update gjson.Result) bool { return isLast(update) || update.Get("changes.0.1").Int() == updates })
	}

	woken := newClient(t, deaf)
	woken.awaitWhere("RankUpdate", isLast)
	assert.Less(t, len(woken.all("RankUpdate")), updates/2, "states that it missed were not queued")
}

func TestAStalledReaderIsDropped(t *testing.T) {
	t.Parallel()
	s := newStage(t).serveTuned(withTimeouts(func(timeouts *api.Timeouts) { timeouts.Stall = time.Second }), "--top=50", "--click-rate=0")
	update := fillBuffers(s, s.join("mia"))
	s.dialDeaf()
	s.awaitStatus("sockets", "2")
	for range 30 {
		update()
	}
	s.awaitStatus("sockets", "1")
	update()
}

func TestABanClosesTheConnectionOfAClientThatNeverAnswers(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	one, two := st.serve(), st.serve()
	deaf := one.dialDeaf()
	require.NoError(t, deaf.WriteJSON(object{"type": "NewUser", "token": signToken(t, "1", "mia")}))
	two.awaitRanking("live", "mia:0")

	two.admin(http.MethodPut, "/api/bans/1", nil)
	received, err := io.ReadAll(deaf.NetConn())
	require.NoError(t, err, "the server closes it")
	assert.Contains(t, string(received), `"code":"banned"`)
	one.awaitStatus("[online,sockets]", "[0,0]")
}
