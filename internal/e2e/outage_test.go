package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pulseboard/internal/app"
)

const redisAwayLog = "Redis does not take writes"

// loseReplyTo has Redis run the next batch with a write of this name, and cuts the connection in place of the reply.
func (st *stage) loseReplyTo(write string, send func()) {
	st.t.Helper()
	dropped := st.proxy.DropReply("\r\n" + write + "\r\n")
	send()
	select {
	case <-dropped:
	case <-time.After(patience):
		st.t.Fatal("no reply was lost")
	}
}

// requireScoresNeverFell looks at every RankUpdate that the socket has had.
func (c *client) requireScoresNeverFell() {
	c.t.Helper()
	shown := map[string]int64{}
	for _, update := range c.all("RankUpdate") {
		for _, row := range update.Get("ranks").Array() {
			id, score := row.Get("playerId").Str, row.Get("score").Int()
			require.GreaterOrEqual(c.t, score, shown[id], update.Raw)
			shown[id] = score
		}
	}
}

func TestWritesWhoseReplyIsLostCountOnce(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	s := st.serve()
	mia := s.join("mia")
	for range 5 {
		st.loseReplyTo("touch", func() { mia.click(3) })
		s.awaitStored(mia)
	}
	st.loseReplyTo("join", func() { s.join("zed") })

	assert.Equal(t, []string{"mia:15", "zed:0"}, s.ranking("live"))
	assert.Equal(t, []string{"mia:15"}, s.ranking("alltime"))
	assert.Equal(t, "15", s.metricValue("clicks_total"))
	assert.Empty(t, mia.all("Error"))
}

func TestClicksWaitOutAnOutageAndCountOnce(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]struct{ begin, end func(*stage) }{
		"down":   {func(st *stage) { st.redis.Kill() }, func(st *stage) { st.redis.Restart() }},
		"frozen": {func(st *stage) { st.redis.Freeze() }, func(st *stage) { st.redis.Thaw() }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			st := newStage(t)
			s := st.serve("--click-rate=100")
			mia := s.join("mia")
			mia.click(1)
			mia.awaitRanks("live", "mia:1")

			fault.begin(st)
			// At an honest pace, but more than the burst, so the limit must count the time that they waited.
			pace := time.NewTicker(10 * time.Millisecond)
			defer pace.Stop()
			for range 230 {
				<-pace.C
				mia.click(1)
			}
			s.get("/readyz").requireRefusal(t, http.StatusServiceUnavailable, "unavailable", "Redis")
			assert.Equal(t, http.StatusOK, s.get("/healthz").Status)
			s.awaitLog(redisAwayLog)
			mia.sync()
			fault.end(st)

			mia.awaitRanks("live", "mia:231")
			s.awaitStored(mia)
			assert.Equal(t, []string{"mia:231"}, s.ranking("alltime"))
			assert.Empty(t, mia.all("Error"))
			s.patiently("/readyz")
		})
	}
}

func TestAnOutageLongerThanTheTTLKeepsLastingScoresAndRestartsLiveOnes(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	s := st.serve()
	mia, zed := s.join("mia"), s.join("zed")
	login := s.loginTimeOf(mia.ID)
	mia.click(5)
	zed.click(1)
	s.awaitStored(mia, zed)

	st.proxy.Refuse()
	st.proxy.Cut()
	mia.click(3)
	s.awaitLog(redisAwayLog)
	st.lapseIn(0, mia.ID, zed.ID)
	st.redis.Restart()
	st.proxy.Resume()

	mia.awaitRanks("live", "mia:3")
	assert.Equal(t, []string{"mia:8", "zed:1"}, s.ranking("alltime"))
	assert.Greater(t, s.loginTimeOf(mia.ID), login)
	assert.Empty(t, mia.all("Error"))
}

func TestPastTheOutageBoundClicksAreRefusedAndTheRestCountOnce(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	s := st.serveTuned(func(config *app.Config) { config.ClickPatience = 300 * time.Millisecond }, "--click-rate=0")
	mia := s.join("mia")
	st.redis.Kill()
	var sent int64
	eventuallyEqual(t, true, func() bool {
		sent++
		mia.send("UserClick", object{"id": sent})
		return mia.refusedClicks() >= 5
	})
	mia.sync()
	accepted := sent - mia.refusedClicks()
	assert.Equal(t, accepted+1, mia.awaitError("unavailable").Get("id").Int(), "the first that did not count")
	assert.Positive(t, accepted)

	st.redis.Restart()
	s.awaitStored()
	mia.click(1)
	mia.awaitRanks("live", fmt.Sprint("mia:", accepted+1))
}

func TestAJoinRefusedDuringAnOutageLeavesNoGhostHoldingTheName(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	s := st.serve()
	mia := s.dial()
	st.redis.Kill()
	mia.send("NewUser", object{"nickname": "mia"})
	mia.awaitError("unavailable")
	refused := s.request("", http.MethodPost, "/api/players", object{"nickname": "zed"})
	refused.requireRefusal(t, http.StatusServiceUnavailable, "unavailable", "try again")
	assert.Equal(t, "1", refused.Header.Get("Retry-After"))

	st.redis.Restart()
	s.awaitStored()
	assert.Empty(t, s.onlineNames())
	mia.joinWith(object{"nickname": "mia"})
}

func TestFaultsUnderLoadLoseAndDoubleNoClick(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]func(*stage){
		"kill -9":         func(st *stage) { st.redis.Restart() },
		"SCRIPT FLUSH":    func(st *stage) { st.do("SCRIPT", "FLUSH") },
		"cut connections": func(st *stage) { st.proxy.Cut() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			st := newStage(t)
			one, two := st.serve("--click-rate=0"), st.serve("--click-rate=0")
			mia, zed := one.join("mia"), two.join("zed")
			for range 5 {
				for i := range 200 {
					mia.click(2)
					zed.click(1)
					if i == 100 {
						fault(st)
					}
				}
				one.awaitStored(mia)
			}

			for _, player := range []*client{mia, zed} {
				player.awaitRanks("live", "mia:2000", "zed:1000")
				player.requireScoresNeverFell()
				assert.Empty(t, player.all("Error"))
			}
			two.awaitStored(zed)
			two.awaitRanking("alltime", "mia:2000", "zed:1000")
		})
	}
}

func TestOutOfMemoryRefusesNewDataAndStillProcessesDepartures(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	s := st.serve()
	mia, zed, amy, ben := s.join("mia"), s.join("zed"), s.join("amy"), s.join("ben")
	s.admin(http.MethodPut, "/api/boards/best", nil)
	mia.click(2)
	s.awaitStored(mia)
	scores := st.contents(defaultPrefix + "r[ao]*")

	st.do("CONFIG", "SET", "maxmemory", 1)
	st.do("SCRIPT", "FLUSH")
	mia.send("UserClick", object{"id": 1})
	assert.JSONEq(t, `{"type":"Error","id":1,"count":1,"code":"unavailable","message":"the server is out of memory and cannot store this"}`,
		mia.await("Error").Raw)
	s.request("", http.MethodPost, "/api/players", object{"nickname": "newcomer"}).
		requireRefusal(t, http.StatusServiceUnavailable, "unavailable", "out of memory")
	s.request(adminKey, http.MethodPost, "/api/boards/best/scores", object{"playerId": "newcomer", "score": 1}).
		requireRefusal(t, http.StatusServiceUnavailable, "unavailable", "out of memory")
	assert.Equal(t, scores, st.contents(defaultPrefix+"r[ao]*"))
	assert.Empty(t, st.tracesOf("newcomer"))

	assert.Equal(t, http.StatusOK, s.request(mia.Token, http.MethodPost, "/api/heartbeat", nil).Status)
	zed.send("UserInactive")
	st.lapseIn(0, amy.ID)
	st.lapseUnheard(ben.ID)
	mia.awaitRanks("live", "mia:2")
	s.awaitRanking("live", "mia:2")

	s.request(adminKey, http.MethodPut, "/api/boards/another", nil).
		requireRefusal(t, http.StatusServiceUnavailable, "unavailable", "out of memory")
	st.do("CONFIG", "SET", "maxmemory", 0)
	mia.click(1)
	mia.awaitRanks("live", "mia:3")
}

func TestNearTheMemoryCapNewGuestsAreRefusedFirst(t *testing.T) {
	t.Parallel()
	st := newStage(t, "--appendonly", "no", "--maxmemory", "100mb")
	st.do("SETRANGE", "ballast", 93<<20, "x")
	s := st.serve()
	s.request("", http.MethodPost, "/api/players", object{"nickname": "zed"}).
		requireRefusal(t, http.StatusServiceUnavailable, "unavailable", "takes no new guests")
	mia := s.resume(signToken(t, "1", "mia"))
	mia.click(1)
	mia.awaitRanks("live", "mia:1")
}

func TestARedisThatComesBackEmptyKeepsTokensAndShowsNoGhost(t *testing.T) {
	t.Parallel()
	for name, empty := range map[string]func(*stage, *server){
		"FLUSHALL": func(st *stage, _ *server) { st.do("FLUSHALL") },
		"FLUSHALL and a request": func(st *stage, s *server) {
			st.do("FLUSHALL")
			s.patiently("/api/boards")
		},
		"a new disk": func(st *stage, _ *server) {
			st.redis.Kill()
			require.NoError(st.t, os.RemoveAll(filepath.Join(st.redis.Dir, "appendonlydir")))
			st.redis.Restart()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			st := newStage(t)
			madeSecret := func(config *app.Config) { config.TokenSecret = "" }
			s := st.serveTuned(madeSecret)
			mia := s.join("mia")
			mia.send("SubscribeOnline")
			mia.click(2)
			mia.awaitRanks("live", "mia:2")
			mia.awaitOnline("mia")

			empty(st, s)
			mia.awaitRanks("live")
			mia.awaitOnline()
			mia.click(1)
			mia.awaitRanks("live", "mia:1")
			assert.Equal(t, []string{"mia:1"}, s.ranking("alltime"))
			assert.Equal(t, mia.ID, st.serveTuned(madeSecret).resume(mia.Token).ID)
		})
	}
}

func TestGamesAndForeignKeysAreUntouched(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	st.do("MSET", "meta", "theirs", "ttl:1", "theirs", "pb:ttl:1", "theirs")
	foreign := st.contents("*")
	ours, theirs := st.serve(), st.serve("--game=default2")
	token := signToken(t, "1", "mia")
	mia, namesake := ours.resume(token), theirs.resume(token)
	ours.join("zed")
	theirs.join("zed")
	mia.click(2)
	namesake.click(1)
	ours.awaitStored(mia)
	theirs.awaitStored(namesake)
	assert.Equal(t, []string{"mia:2"}, ours.ranking("alltime"))

	st.lapseIn(0, "1")
	ours.awaitRanking("live", "zed:0")
	assert.Equal(t, []string{"mia:1", "zed:0"}, theirs.ranking("live"))
	outside := st.contents("*")
	maps.DeleteFunc(outside, func(key, _ string) bool {
		return strings.HasPrefix(key, defaultPrefix) || strings.HasPrefix(key, "pb:{default2}:")
	})
	assert.Equal(t, foreign, outside)
}
