package e2e

import (
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pulseboard/internal/redistest"
)

// quickRulesFlag makes a millisecond worth a point, so that a test earns a score at once. An item comes every 200 ms.
func quickRulesFlag(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rules.json")
	require.NoError(t, os.WriteFile(path, []byte(`{
		"stages": [{"fromMs": 0, "perSecond": 1000}],
		"items": [{"kind": "coin", "score": 500, "fromStage": 1, "everyMs": 200}],
		"maxMs": 300000
	}`), 0o600))
	return "--rules=" + path
}

// playRun starts a run under the quick rules and really lets the time pass. It returns the honest GameEnd.
func (c *client) playRun(elapsedMs int64) object {
	c.t.Helper()
	c.send("GameStart")
	run := c.await("GameStarted").Get("run").Str
	<-time.After(time.Duration(elapsedMs) * time.Millisecond)
	return object{"run": run, "elapsedMs": elapsedMs, "items": []int{}, "score": elapsedMs}
}

func (c *client) endRun(claim ...object) gjson.Result {
	c.t.Helper()
	c.send("GameEnd", claim...)
	return c.await("GameResult")
}

// refusedRun returns the reason.
func (c *client) refusedRun(claim ...object) string {
	c.t.Helper()
	c.send("GameEnd", claim...)
	return c.awaitError("score_rejected").Get("message").Str
}

func TestARunFollowsTheRulesFileAndStoresTheServersFigure(t *testing.T) {
	t.Parallel()
	s := startAlone(t, quickRulesFlag(t))
	mia := s.join("mia")
	mia.playRun(0)
	claim := mia.playRun(200)

	started := mia.all("GameStarted")
	assert.JSONEq(t, `[{"fromMs":0,"perSecond":1000}]`, started[1].Get("stages").Raw)
	assert.EqualValues(t, 300000, started[1].Get("maxMs").Int())
	assert.JSONEq(t, `{"id":1,"score":500,"kind":"coin"}`, started[1].Get("items.0.{id,score,kind}").Raw)
	assert.NotEqual(t, started[0].Get("items").Raw, started[1].Get("items").Raw, "each run has its own schedule")

	result := mia.endRun(claim, object{"items": []int{1}, "score": 705, "id": 9})
	assert.JSONEq(t, `{"type":"GameResult","id":9,"score":700,"best":700,"rank":1,"record":true}`, result.Raw)
	assert.Equal(t, []string{"mia:700"}, s.ranking("runner"))
}

func TestForgedRunsAreRefusedWithTheReason(t *testing.T) {
	t.Parallel()
	s := startAlone(t, quickRulesFlag(t))
	mia := s.join("mia")
	honest := mia.playRun(200)

	for _, forgery := range []struct {
		change object
		reason string
	}{
		{object{"elapsedMs": 299000, "score": 299000}, "ms have passed"},
		{object{"elapsedMs": 300001, "score": 300001}, "the longest run"},
		{object{"items": []int{9999}, "score": 700}, "item 9999 was not scheduled"},
		{object{"items": []int{3}, "score": 700}, "item 3 had not appeared"},
		{object{"items": []int{1, 1}, "score": 1200}, "item 1 is listed twice"},
		{object{"score": 206}, "the rules give 200"},
		{object{"score": 194}, "the rules give 200"},
		{object{"elapsedMs": -200}, "elapsedMs must be a whole number"},
		{object{"elapsedMs": 199.5}, "elapsedMs must be a whole number"},
		{object{"score": json.RawMessage("1e400")}, "score must be a whole number"},
		{object{"score": "NaN"}, "score must be a whole number"},
		{object{"items": nil}, "items must be a list"},
		{object{"run": "invented"}, "not the player's open run"},
	} {
		assert.Contains(t, mia.refusedRun(honest, forgery.change), forgery.reason)
	}
	for name := range honest {
		partial := maps.Clone(honest)
		delete(partial, name)
		assert.Contains(t, mia.refusedRun(partial), name)
	}

	assert.Empty(t, s.ranking("runner"))
	assert.EqualValues(t, 200, mia.endRun(honest).Get("score").Int(), "only the forgery was wrong")
}

func TestOnlyAPlayersOwnNewestRunCounts(t *testing.T) {
	t.Parallel()
	s := startAlone(t, quickRulesFlag(t))
	stranger, mia, zed := s.dial(), s.join("mia"), s.join("zed")
	stranger.send("GameStart")
	stranger.awaitError("not_joined")

	replaced, newest := mia.playRun(30), mia.playRun(20)
	zed.playRun(30)
	assert.Contains(t, zed.refusedRun(newest), "not the player's open run")
	assert.Contains(t, mia.refusedRun(replaced), "not the player's open run")
	mia.endRun(newest)
	assert.Equal(t, []string{"mia:20"}, s.ranking("runner"))
}

func TestAResentGameEndGetsTheSameResultAndCountsOnce(t *testing.T) {
	t.Parallel()
	s := startAlone(t, quickRulesFlag(t))
	s.admin(http.MethodPut, "/api/boards/distance", object{"source": "runs", "operator": "sum"})
	mia, zed := s.join("mia"), s.join("zed")
	claim := mia.playRun(20)
	first := mia.endRun(claim)
	zed.endRun(zed.playRun(30))

	assert.JSONEq(t, first.Raw, s.resume(mia.Token).endRun(claim).Raw)
	assert.Contains(t, mia.refusedRun(claim, object{"elapsedMs": 40, "score": 40}), "already")
	assert.Equal(t, []string{"zed:30", "mia:20"}, s.ranking("distance"))
}

func TestAGameEndSentToTwoServersAtOnceCountsOnce(t *testing.T) {
	t.Parallel()
	url, rules := redistest.Start(t).URL(), quickRulesFlag(t)
	one, two := startServer(t, url, rules), startServer(t, url, rules)
	one.admin(http.MethodPut, "/api/boards/distance", object{"source": "runs", "operator": "sum"})
	here := one.join("mia")
	there := two.resume(here.Token)
	claim := here.playRun(20)

	here.send("GameEnd", claim)
	assert.JSONEq(t, there.endRun(claim).Raw, here.await("GameResult").Raw)
	assert.Equal(t, []string{"mia:20"}, one.ranking("distance"))
}

func TestARunSurvives(t *testing.T) {
	t.Parallel()
	// Each gives the server to come back to. Those that it starts have other rules, which must not apply to the run.
	for name, interrupt := range map[string]func(t *testing.T, first *server, redisURL string) *server{
		"a reconnect":              func(_ *testing.T, first *server, _ string) *server { return first },
		"a move to another server": func(t *testing.T, _ *server, redisURL string) *server { return startServer(t, redisURL) },
		"a restart": func(t *testing.T, first *server, redisURL string) *server {
			require.NoError(t, first.stop())
			return startServer(t, redisURL)
		},
		"a pause longer than the TTL": func(_ *testing.T, first *server, _ string) *server {
			first.awaitRanking("live")
			return first
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			url := redistest.Start(t).URL()
			first := startServer(t, url, quickRulesFlag(t), "--ttl=1s")
			mia := first.join("mia")
			claim := mia.playRun(20)
			mia.close()

			next := interrupt(t, first, url)
			next.resume(mia.Token).endRun(claim)
			assert.Equal(t, []string{"mia:20"}, next.ranking("runner"))
		})
	}
}

func TestARunExpiresByItselfButNotBeforeItCouldEnd(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	mia := startServer(t, redis.URL(), quickRulesFlag(t)).join("mia")
	claim := mia.playRun(0)
	key := "pb:{default}:run:" + mia.ID
	assert.Greater(t, redis.Client().PTTL(t.Context(), key).Val(), 5*time.Minute)
	mia.endRun(claim)
	assert.Positive(t, redis.Client().PTTL(t.Context(), key).Val())
}

func TestThePersonalBestOnlyRises(t *testing.T) {
	t.Parallel()
	s := startAlone(t, quickRulesFlag(t))
	mia, zed := s.join("mia"), s.join("zed")
	bestOf := func(c *client) string {
		c.send("GetBest", object{"board": "runner"})
		return c.await("Best").Get("[board,score,top.nickname,top.score]").Raw
	}
	assert.Equal(t, `["runner",0]`, bestOf(mia))
	assert.Equal(t, "null", mia.all("Best")[0].Get("top").Raw)

	mia.endRun(mia.playRun(30))
	assert.Equal(t, `["runner",0,"mia",30]`, bestOf(zed))
	zed.endRun(zed.playRun(40))
	assert.JSONEq(t, `{"type":"GameResult","score":10,"best":30,"rank":2,"record":false}`, mia.endRun(mia.playRun(10)).Raw)
	assert.Equal(t, `["runner",30,"zed",40]`, bestOf(mia))
	assert.JSONEq(t, `{"type":"GameResult","score":35,"best":35,"rank":2,"record":false}`, mia.endRun(mia.playRun(35)).Raw)
}

func TestARunRecordReachesEverySocketOnceAndOnlyWhenStrictlyBeaten(t *testing.T) {
	t.Parallel()
	url, rules := redistest.Start(t).URL(), quickRulesFlag(t)
	one, two := startServer(t, url, rules), startServer(t, url, rules)
	mia, zed, watcher := one.join("mia"), two.join("zed"), two.dial()
	watcher.sync()

	first := mia.playRun(20)
	assert.True(t, mia.endRun(first).Get("record").Bool())
	mia.endRun(first)
	assert.False(t, zed.endRun(zed.playRun(10)).Get("record").Bool())
	assert.False(t, zed.endRun(zed.playRun(20)).Get("record").Bool(), "a tie")
	assert.False(t, mia.endRun(mia.playRun(20)).Get("record").Bool(), "a tie with oneself")
	assert.True(t, zed.endRun(zed.playRun(21)).Get("record").Bool())
	assert.True(t, zed.endRun(zed.playRun(22)).Get("record").Bool())

	for _, socket := range []*client{mia, zed, watcher} {
		for _, want := range []object{
			{"playerId": mia.ID, "nickname": "mia", "score": 20},
			{"playerId": zed.ID, "nickname": "zed", "score": 21},
			{"playerId": zed.ID, "nickname": "zed", "score": 22},
		} {
			want["type"], want["board"] = "NewRecord", "runner"
			assert.JSONEq(t, asJSON(t, want), socket.await("NewRecord").Raw)
		}
	}
}

func TestAClientOfAnotherVersionCannotStartARun(t *testing.T) {
	t.Parallel()
	mia := startAlone(t).dial()
	mia.send("NewUser", object{"nickname": "mia", "version": 2})
	mia.awaitError("version_mismatch")
	mia.send("GameStart")
	mia.awaitError("not_joined")

	mia.joinWith(object{"nickname": "mia", "version": 1})
	mia.send("GameStart")
	assert.NotEmpty(t, mia.await("GameStarted").Get("items").Array())
}

func TestARunNeedsABoardToCountOn(t *testing.T) {
	t.Parallel()
	mia := startAlone(t, "--no-demo").join("mia")
	mia.send("GameStart")
	mia.awaitError("not_found")
}
