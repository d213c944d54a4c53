package e2e

import (
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pulseboard/internal/api"
	"pulseboard/internal/app"
	"pulseboard/internal/metrics"
	"pulseboard/internal/redistest"
	"pulseboard/internal/store"
	"pulseboard/leaderboard"
	"pulseboard/presence"
)

// bringOnline joins many players through a writer of its own, which is far cheaper than a socket or request each.
func (st *stage) bringOnline(count int) (ids []string) {
	st.t.Helper()
	db, err := store.Open(store.Options{URL: st.redis.URL(), Game: "default"})
	require.NoError(st.t, err)
	defer db.Close()
	writer := leaderboard.NewWriter(leaderboard.NewGame(db, true), leaderboard.WriterOptions{
		TTL: time.Hour, ClickPatience: patience, Log: slog.New(slog.DiscardHandler), Metrics: metrics.New(),
	})
	ids = make([]string, count)
	var joins sync.WaitGroup
	for first := range 100 {
		joins.Go(func() {
			for i := first; i < count; i += 100 {
				ids[i] = fmt.Sprint("crowd", i)
				_, err := writer.HTTPConnection(presence.Player{ID: ids[i], Nickname: ids[i]}).Join(st.t.Context(), leaderboard.Claim{})
				assert.NoError(st.t, err)
			}
		})
	}
	joins.Wait()
	require.NoError(st.t, writer.Close(st.t.Context()))
	return ids
}

func TestFiftySilentPlayersGoByNotificationAmongManyKeys(t *testing.T) {
	t.Parallel()
	st := newStage(t, "--appendonly", "no")
	st.do("EVAL", `for i = 1, 100000 do redis.call('SET', 'other:' .. i, '', 'EX', 3600) end return 1`, 0)
	s := st.serve()

	// A machine that stalls past the grace hands a round to the sweep, as it should. The next round is a fresh try.
	eventuallyEqual(t, 50, func() int64 {
		before := s.patiently("/api/status").Get("removals.notification").Int()
		st.lapseIn(1100*time.Millisecond, st.bringOnline(50)...)
		s.awaitRanking("live")
		return s.patiently("/api/status").Get("removals.notification").Int() - before
	})
	assert.Empty(t, s.onlineNames())
}

func TestTenThousandPlayersLapseAtOnceWhileAnotherClicks(t *testing.T) {
	t.Parallel()
	st := newStage(t, "--appendonly", "no")
	s := st.serve("--click-rate=0")
	mia := s.join("mia")
	st.lapseIn(0, st.bringOnline(10000)...)

	clicks := 0
	eventuallyEqual(t, 1, func() int64 {
		mia.click(1)
		clicks++
		return mia.awaitWhere("RankUpdate", func(update gjson.Result) bool {
			return update.Get("ranks.0.score").Int() == int64(clicks)
		}).Get("total").Int()
	})
	assert.Equal(t, []string{"mia"}, s.onlineNames())
	removals := s.patiently("/api/status").Get("removals")
	assert.EqualValues(t, 10000, removals.Get("notification").Int()+removals.Get("sweep").Int(), "one leave each")
	assert.Empty(t, st.tracesOf("crowd"))
}

func TestTheSweepRemovesAPlayerWhoseNotificationIsLost(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	s := st.serve()
	mia, zed := s.join("mia"), s.join("zed")
	zed.awaitRanks("live", "mia:0", "zed:0")
	st.lapseUnheard(mia.ID)
	zed.awaitRanks("live", "zed:0")
	s.awaitStatus("removals.[notification,sweep]", "[0,1]")
}

func TestALateNotificationDoesNotRemoveAPlayerWhoClickedMeanwhile(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	s := st.serve()
	mia, marker := s.join("mia"), s.join("marker")
	mia.click(3)
	s.awaitStored(mia)

	st.do("DEL", defaultPrefix+"ttl:"+mia.ID)
	assert.Equal(t, []string{"mia:3", "marker:0"}, s.ranking("live"), "lapsed, but on both until the removal")
	assert.Equal(t, []string{"marker", "mia"}, s.onlineNames())
	mia.click(1)
	s.awaitStored(mia)

	// Notifications are handled in order, so the marker's removal shows that the late one was handled too.
	st.do("PUBLISH", expiryChannel, defaultPrefix+"ttl:"+mia.ID)
	st.expire(marker.ID)
	s.awaitRanking("live", "mia:1")
	assert.Equal(t, []string{"mia"}, s.onlineNames())
	assert.Equal(t, []string{"mia:4"}, s.ranking("alltime"))
}

func TestClicksThatRaceTheExpiryLeaveAPlayerOnBothOrNeither(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	s := st.serve("--click-rate=0", "--ip-limit=0")
	mia := s.join("mia")
	const sizes = `return {redis.call('ZCARD', KEYS[1] .. 'online'), redis.call('HLEN', KEYS[1] .. 'sessions'),
		redis.call('ZCARD', KEYS[1] .. 'ranks:live:1'), redis.call('HLEN', KEYS[1] .. 'rows:live:1')}`
	for range 40 {
		st.lapseIn(0, mia.ID)
		assert.Contains(t, []string{"[0 0 0 0]", "[1 1 1 1]"}, fmt.Sprint(st.do("EVAL", sizes, 1, defaultPrefix)))
		mia.click(1)
		s.awaitStored(mia)
		require.Equal(t, []string{"mia"}, s.onlineNames())
		require.Len(t, s.ranking("live"), 1)
	}
	assert.Equal(t, []string{"mia:40"}, s.ranking("alltime"))
}

func TestAClickAfterALapseRejoinsOnTheSameSocket(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	s := st.serve()
	mia := s.join("mia")
	firstLogin := s.loginTimeOf(mia.ID)
	mia.click(5)
	mia.awaitRanks("live", "mia:5")
	st.lapseIn(0, mia.ID)
	mia.awaitRanks("live")
	gone := mia.awaitWhere("Standing", func(standing gjson.Result) bool { return standing.Get("rank").Type == gjson.Null })
	assert.JSONEq(t, `{"type":"Standing","board":"live","rank":null,"score":0,"previousRank":1}`, gone.Raw)

	mia.click(1)
	assert.Equal(t, mia.ID, mia.awaitRanks("live", "mia:1").Get("ranks.0.playerId").Str)
	assert.Greater(t, s.loginTimeOf(mia.ID), firstLogin)
	assert.Equal(t, []string{"mia:6"}, s.ranking("alltime"))
}

func TestAGuestWhoNeverClickedLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	s := st.serve()
	guest := s.join("passer-by")
	require.NotEmpty(t, st.tracesOf(guest.ID))
	st.lapseIn(0, guest.ID)
	s.awaitRanking("live")
	assert.Empty(t, st.tracesOf(guest.ID, "passer-by"))
}

func TestEveryActivityMovesTheDeadlineByOneTTL(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	s := st.serve()
	mia := s.join("mia")
	for _, activity := range []string{"Heartbeat", "UserClick", "GameStart"} {
		st.lapseIn(10*time.Minute, mia.ID)
		mia.send("GetBest", object{"board": "live"})
		s.awaitStored(mia)
		assert.LessOrEqual(t, st.db.PTTL(t.Context(), defaultPrefix+"ttl:"+mia.ID).Val(), 10*time.Minute, "reading is no activity")

		mia.send(activity)
		s.awaitStored(mia)
		assert.Greater(t, st.db.PTTL(t.Context(), defaultPrefix+"ttl:"+mia.ID).Val(), 55*time.Minute, activity)
		deadline := st.db.ZScore(t.Context(), defaultPrefix+"deadlines", mia.ID).Val()
		assert.EqualValues(t, st.do("PEXPIRETIME", defaultPrefix+"ttl:"+mia.ID), deadline, activity)
	}
}

func TestASilentNetworkDropEndsPresenceAndFreesTheSocket(t *testing.T) {
	t.Parallel()
	s := newStage(t).serveTuned(withTimeouts(func(timeouts *api.Timeouts) {
		timeouts.KeepAlive, timeouts.Silence = 100*time.Millisecond, 4*time.Second
	}), "--ttl=1s")
	network := redistest.NewProxy(t, strings.TrimPrefix(s.URL, "http://"))
	// The watcher sends no message, so only its protocol pongs keep it.
	watcher := s.dial()
	mia := dialURL(t, "ws://"+network.Addr+"/ws")
	mia.answersPings.Store(true)
	mia.joinWith(object{"nickname": "mia"})
	watcher.awaitRanks("live", "mia:0")

	require.Equal(t, 1, network.Blackhole("GET /ws"))
	watcher.awaitRanks("live")
	s.awaitStatus("[online,sockets]", "[0,1]")
	watcher.sync()
}

func TestALiveBoardMadeOnOneServerLosesItsRowThroughAnother(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	maker, other := st.serve(), st.serve()
	mia := other.join("mia")
	maker.admin(http.MethodPut, "/api/boards/arena", object{"live": true})
	maker.admin(http.MethodPut, "/api/boards/taps", object{"live": true, "source": "clicks"})
	maker.admin(http.MethodPost, "/api/boards/arena/scores", object{"playerId": mia.ID, "score": 7})
	require.NoError(t, maker.stop())
	mia.click(1)
	other.awaitRanking("taps", "mia:1")
	assert.Equal(t, []string{"mia:7"}, other.ranking("arena"))

	st.lapseIn(0, mia.ID)
	other.awaitRanking("arena")
	assert.Empty(t, other.ranking("taps"))
}

func TestAServerStoppedForLongerThanTheTTLStartsWithNobodyOnline(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	first := st.serve()
	mia, zed := first.join("mia"), first.join("zed")
	mia.click(3)
	zed.click(2)
	require.NoError(t, first.stop())
	st.lapseUnheard(mia.ID, zed.ID)

	second := st.serve()
	assert.Equal(t, "[]", second.dial().await("RankUpdate").Get("ranks").Raw)
	assert.JSONEq(t, `{"count":0}`, second.get("/api/online/count").Body)
	assert.Equal(t, []string{"mia:3", "zed:2"}, second.ranking("alltime"))
}

func TestARestartOfEitherProcessWithinTheTTLKeepsScoreAndLoginTime(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	// Without the flag, the secret is one that the server made and only Redis remembers.
	madeSecret := func(config *app.Config) { config.TokenSecret = "" }
	first := st.serveTuned(madeSecret)
	mia := first.join("mia")
	login := first.loginTimeOf(mia.ID)
	mia.click(3)
	require.NoError(t, first.stop())
	st.redis.Restart()

	back := st.serveTuned(madeSecret).dial()
	welcome := back.joinWith(object{"token": mia.Token})
	assert.Equal(t, []string{mia.ID, login}, []string{back.ID, welcome.Get("loginTime").Str})
	back.click(1)
	back.awaitRanks("live", "mia:4")
}
