package e2e

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/fasthttp/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

const forwardedFor = "X-Forwarded-For"

// handshake opens a socket and leaves it open, or returns the refusal. headers are names and values in turn.
func (s *server) handshake(headers ...string) response {
	s.t.Helper()
	header := http.Header{}
	for i := 0; i < len(headers); i += 2 {
		header.Add(headers[i], headers[i+1])
	}
	conn, reply, err := websocket.DefaultDialer.Dial(s.socketURL(), header)
	require.NotNil(s.t, reply, err)
	defer reply.Body.Close()
	if err == nil {
		newClient(s.t, conn).await("RankUpdate")
	}
	body, err := io.ReadAll(reply.Body)
	require.NoError(s.t, err)
	return response{gjson.ParseBytes(body), reply.StatusCode, reply.Header, string(body)}
}

// pastRequestLimit repeats a request that the limit on requests or connections refuses: one flag sets all limits.
func pastRequestLimit(t *testing.T, send func() response) (reply response) {
	t.Helper()
	eventuallyEqual(t, false, func() bool {
		reply = send()
		return strings.Contains(reply.Body, "requests a second") || strings.Contains(reply.Body, "too many connections")
	})
	return reply
}

func TestSocketsAreLimitedPerAddress(t *testing.T) {
	t.Parallel()
	s := startAlone(t, "--ip-limit=3")
	from := func(address string) response {
		return pastRequestLimit(t, func() response { return s.handshake(forwardedFor, address) })
	}
	first := s.dial(forwardedFor, "2001:db8:0:1::1")
	first.sync()
	for _, address := range []string{"2001:db8:0:1::2", "2001:db8:0:1:ffff::3"} {
		require.Equal(t, http.StatusSwitchingProtocols, from(address).Status)
	}
	from("2001:db8:0:1::4").requireRefusal(t, http.StatusTooManyRequests, "rate_limited", "more than 3 sockets")
	assert.Equal(t, http.StatusSwitchingProtocols, from("2001:db8:0:2::1").Status, "another /64")

	first.close()
	eventuallyEqual(t, http.StatusSwitchingProtocols, func() int { return from("2001:db8:0:1::4").Status })
}

func TestForwardedAddressesCountOnlyFromTrustedProxies(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		trusted, first, second string
		want                   int
	}{
		"two clients of a proxy":    {"loopback", "192.0.2.1", "192.0.2.2", http.StatusSwitchingProtocols},
		"a client's own claim":      {"loopback", "192.0.2.1, 192.0.2.9", "192.0.2.2, 192.0.2.9", http.StatusTooManyRequests},
		"a peer that is no proxy":   {"none", "192.0.2.1", "192.0.2.2", http.StatusTooManyRequests},
		"two clients of two layers": {"loopback,10.0.0.0/8", "192.0.2.1, 10.0.0.1", "192.0.2.2, 10.0.0.1", http.StatusSwitchingProtocols},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := startAlone(t, "--ip-limit=1", "--trusted-proxies="+c.trusted)
			require.Equal(t, http.StatusSwitchingProtocols, s.handshake(forwardedFor, c.first).Status)
			assert.Equal(t, c.want, pastRequestLimit(t, func() response { return s.handshake(forwardedFor, c.second) }).Status)
		})
	}
}

func TestRequestsAreLimitedPerAddressButNotTheAdmins(t *testing.T) {
	t.Parallel()
	s := startAlone(t, "--ip-limit=2")
	var reply response
	eventuallyEqual(t, http.StatusTooManyRequests, func() int {
		reply = s.get("/api/game")
		return reply.Status
	})
	reply.requireRefusal(t, http.StatusTooManyRequests, "rate_limited", "more than 2 requests a second")
	assert.Equal(t, "1", reply.Header.Get("Retry-After"))
	for range 20 {
		s.admin(http.MethodGet, "/api/game", nil)
	}
	assert.Equal(t, http.StatusOK, s.request("", http.MethodGet, "/api/game", nil, forwardedFor, "192.0.2.1").Status)
	eventuallyEqual(t, http.StatusOK, func() int { return s.get("/api/game").Status })
}

func TestNewGuestsAreLimitedPerAddressAcrossServers(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	one, two := st.serve("--ip-limit=2"), st.serve("--ip-limit=2")
	join := func(s *server, address string, body object) response {
		return pastRequestLimit(t, func() response { return s.request("", http.MethodPost, "/api/players", body, forwardedFor, address) })
	}
	mia := join(one, "2001:db8::1", object{"nickname": "mia"})
	join(one, "2001:db8::1", object{"nickname": "mia"}).requireRefusal(t, http.StatusConflict, "nickname_taken", "")
	require.Equal(t, http.StatusCreated, join(two, "2001:db8::2", object{"nickname": "zed"}).Status, "a refused join costs nothing")

	join(two, "2001:db8::3", object{"nickname": "amy"}).requireRefusal(t, http.StatusTooManyRequests, "rate_limited", "2 new guests a minute")
	assert.Equal(t, http.StatusCreated, join(one, "2001:db8::1", object{"token": mia.Get("token").Str}).Status, "a return is not new")
	assert.Equal(t, http.StatusCreated, join(one, "192.0.2.1", object{"nickname": "amy"}).Status)
}

func TestNewGuestsAreLimitedPerDayToo(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	socket := st.serve("--ip-limit=1").dial()
	for i := range 11 {
		socket.send("NewUser", object{"nickname": fmt.Sprint("guest", i)})
		socket.sync()
		st.do("DEL", defaultPrefix+"guests:minute:127.0.0.1") // a minute passes
	}
	assert.Len(t, socket.all("Welcome"), 10)
	assert.Contains(t, socket.awaitError("rate_limited").Get("message").Str, "10 new guests a day")
}

func TestConnectionsThatSendNothingAreLimitedPerAddress(t *testing.T) {
	t.Parallel()
	s := startAlone(t, "--ip-limit=1", "--trusted-proxies=none")
	first := s.dialTCP()
	s.dialTCP()
	readResponse(t, s.dialTCP()).requireRefusal(t, http.StatusServiceUnavailable, "unavailable", "too many connections")

	require.NoError(t, first.Close())
	eventuallyEqual(t, http.StatusOK, func() int {
		reply, err := s.http.Get(s.URL + "/healthz")
		if err != nil {
			return 0
		}
		defer reply.Body.Close()
		return reply.StatusCode
	})
}

func TestOnlyOwnAndAllowedOriginsMayConnect(t *testing.T) {
	t.Parallel()
	s := startAlone(t, neverLapses, "--allowed-origins=HTTPS://Game.example:443/")
	for i, origin := range []string{s.URL, "https://game.example"} {
		assert.Equal(t, http.StatusSwitchingProtocols, s.handshake("Origin", origin).Status, origin)
		reply := s.request("", http.MethodPost, "/api/players", object{"nickname": fmt.Sprint(i)}, "Origin", origin)
		assert.Equal(t, http.StatusCreated, reply.Status, origin)
	}
	preflight := s.request("", http.MethodOptions, "/api/heartbeat", nil, "Origin", "https://game.example", "Access-Control-Request-Method", "POST")
	assert.Equal(t, "https://game.example", preflight.Header.Get("Access-Control-Allow-Origin"))
	assert.Contains(t, preflight.Header.Get("Access-Control-Allow-Headers"), "Authorization")

	for _, origin := range []string{"null", "http://127.0.0.1:1", "http://game.example", "https://game.example.test", "https://a.game.example"} {
		s.handshake("Origin", origin).requireRefusal(t, http.StatusForbidden, "forbidden", "--allowed-origins")
		reply := s.request("", http.MethodPost, "/api/players", object{"nickname": "stranger"}, "Origin", origin)
		reply.requireRefusal(t, http.StatusForbidden, "forbidden", "--allowed-origins")
		assert.Empty(t, reply.Header.Get("Access-Control-Allow-Origin"))
	}
	assert.Equal(t, []string{"1", "0"}, s.onlineNames())
}
