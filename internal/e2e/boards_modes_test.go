package e2e

import (
	"net/http"
	"testing"

	"github.com/fasthttp/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

func TestWithNoGuestsAStrangerNeverLearnsWhoIsOnline(t *testing.T) {
	t.Parallel()
	s := startAlone(t, "--no-guests", "--ttl=1h")
	s.defineBoard("lobby", object{"live": true})
	s.defineBoard("cup", object{})
	s.defineBoard("turns-live", object{})
	stranger := s.dial()
	stranger.subscribeTo("turns-live")
	stranger.send("SubscribeOnline")
	s.defineBoard("turns-live", object{"live": true})
	assert.Equal(t, "turns-live", stranger.awaitError("unauthorized").Get("board").Str)

	mia := s.resume(signToken(t, "mia", "mia"))
	mia.awaitRanks("live", "mia:0")
	mia.subscribeTo("lobby")
	stranger.send("Subscribe", object{"board": "lobby"})
	stranger.awaitError("unauthorized")
	s.score("lobby", "mia", 1)
	s.score("turns-live", "mia", 1)
	s.score("cup", "zed", 1)

	assert.Equal(t, "lobby", mia.await("NewRecord").Get("board").Str)
	assert.Equal(t, "cup", stranger.await("NewRecord").Get("board").Str)
	stranger.awaitWhere("OnlineUpdate", func(update gjson.Result) bool { return update.Get("count").Int() == 1 })
	assert.NotContains(t, stranger.transcript(), "mia")
}

func TestAPrivateGamePushesNothingBeforeTheJoin(t *testing.T) {
	t.Parallel()
	s := startAlone(t, "--private", "--ttl=1h")
	assert.JSONEq(t, `{"version":1,"guests":false,"private":true,"demo":true,"ttlMs":3600000,"top":10}`, s.get("/api/game").Body)
	assert.Equal(t, http.StatusOK, s.get("/").Status)
	assert.Equal(t, http.StatusUnauthorized, s.get("/api/boards/nope").Status, "not even which boards there are")
	s.defineBoard("cup", object{})
	stranger, mia := s.dial(), s.resume(signToken(t, "mia", "mia"))
	for _, score := range []int64{1, 2} {
		s.score("cup", "mia", score)
		mia.await("NewRecord")
	}
	assert.Equal(t, "Time", stranger.outcomeOf("GetTime", nil, "first", true))
	assert.Len(t, gjson.Get(stranger.transcript(), "..#.type").Array(), 1)

	stranger.joinWith(object{"token": signToken(t, "zed", "zed")})
	stranger.awaitRanks("live", "mia:0", "zed:0")
}

func TestNoDemoServesNoSampleGameAndMakesOneBoard(t *testing.T) {
	t.Parallel()
	s := startAlone(t, "--no-demo")
	assert.Equal(t, `["live"]`, s.get("/api/boards").Get("boards.#.name").Raw)
	assert.Equal(t, "false", s.get("/api/game").Get("demo").Raw)
	assert.Equal(t, http.StatusNotFound, s.get("/runner").Status)
	home := s.get("/")
	assert.Equal(t, http.StatusOK, home.Status)
	assert.Equal(t, s.get("/boards").Body, home.Body)
}

func TestOnlyAllowedOriginsMayReadOrAct(t *testing.T) {
	t.Parallel()
	const allowHeader = "Access-Control-Allow-Origin"
	s := startAlone(t, "--allowed-origins=HTTPS://Game.example:443/,http://localhost:3000")
	for origin, allowed := range map[string]bool{
		"https://game.example": true, "http://localhost:3000": true,
		"http://game.example": false, "https://game.example.org": false, "http://localhost:3001": false, "null": false,
	} {
		preflight := s.request("", http.MethodOptions, "/api/boards/live/scores", nil, "Origin", origin, "Access-Control-Request-Method", "POST")
		joined := s.request("", http.MethodPost, "/api/players", object{"nickname": origin[len(origin)-4:]}, "Origin", origin)
		conn, handshake, _ := websocket.DefaultDialer.Dial(s.socketURL(), http.Header{"Origin": {origin}})
		require.NoError(t, handshake.Body.Close())
		if !allowed {
			assert.Empty(t, preflight.Header.Get(allowHeader), origin)
			assertRefusal(t, joined, http.StatusForbidden, "forbidden", "--allowed-origins")
			assert.Equal(t, http.StatusForbidden, handshake.StatusCode, origin)
			continue
		}
		assert.Equal(t, origin, preflight.Header.Get(allowHeader))
		assert.Equal(t, "Authorization,Content-Type,Idempotency-Key", preflight.Header.Get("Access-Control-Allow-Headers"))
		assert.Equal(t, http.StatusCreated, joined.Status)
		assert.Equal(t, origin, joined.Header.Get(allowHeader))
		assert.Equal(t, origin, s.request("", http.MethodGet, "/api/online", nil, "Origin", origin).Header.Get(allowHeader), "a page can read an error")
		newClient(t, conn).await("RankUpdate")
	}
	assert.Equal(t, http.StatusOK, s.request("", http.MethodGet, "/api/boards", nil, "Origin", s.URL).Status)
}

func TestOtherOriginsAreRefusedByDefaultAndAllowedByAStar(t *testing.T) {
	t.Parallel()
	for flag, status := range map[string]int{"--allowed-origins=": http.StatusForbidden, "--allowed-origins=*": http.StatusOK} {
		reply := startAlone(t, flag).request("", http.MethodGet, "/api/boards", nil, "Origin", "https://game.example")
		assert.Equal(t, status, reply.Status)
		assert.Equal(t, status == http.StatusOK, reply.Header.Get("Access-Control-Allow-Origin") != "")
	}
}
