package e2e

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pulseboard/internal/redistest"
)

func TestTwoPlayersSeeEachOtherMove(t *testing.T) {
	t.Parallel()
	s := startAlone(t)
	watcher := s.dial()
	assert.Equal(t, "[]", watcher.await("RankUpdate").Get("ranks").Raw)

	mia, zed := s.join("mia"), s.join("zed")
	watcher.awaitRanks("live", "mia:0", "zed:0")
	zed.click(2)
	update := mia.awaitRanks("live", "zed:2", "mia:0")

	assert.EqualValues(t, 2, update.Get("total").Int())
	assert.Equal(t, `["rank","playerId","nickname","score","ClickTime","ClickInterval"]`, update.Get("ranks.0.@keys").Raw)
	assert.Regexp(t, `^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$`, update.Get("ranks.0.ClickTime").Str)
	overtaken := mia.awaitWhere("Standing", func(standing gjson.Result) bool { return standing.Get("rank").Int() == 2 })
	assert.JSONEq(t, `{"type":"Standing","board":"live","rank":2,"score":0,"previousRank":1}`, overtaken.Raw)
	assert.Equal(t, []string{"zed:2"}, s.ranking("alltime"), "joining adds a row to live boards only")
	assert.Equal(t, []string{"zed:2"}, s.ranking("daily"))
}

func TestMessagesRightBehindTheJoinCount(t *testing.T) {
	t.Parallel()
	mia := startAlone(t).dial()
	mia.send("NewUser", object{"nickname": "mia", "id": 7})
	mia.click(3)
	assert.EqualValues(t, 7, mia.await("Welcome").Get("id").Int())
	mia.awaitRanks("live", "mia:3")
}

func TestTwelvePlayersGiveTenRowsAndStandingsOutsideThem(t *testing.T) {
	t.Parallel()
	s := startAlone(t)
	var last *client
	for i := range 12 {
		last = s.join(fmt.Sprint("player", i))
	}
	update := last.awaitWhere("RankUpdate", func(update gjson.Result) bool { return update.Get("total").Int() == 12 })
	assert.Len(t, update.Get("ranks").Array(), 10)
	assert.EqualValues(t, 12, last.await("Standing").Get("rank").Int())
}

func TestAQuietBoardSendsNothing(t *testing.T) {
	t.Parallel()
	s := startAlone(t, "--ttl=4s")
	mia := s.join("mia")
	mia.answersPings.Store(true)
	mia.awaitRanks("live", "mia:0")
	before := len(mia.all("RankUpdate"))

	// Two Pings take two seconds, in which heartbeats are written and ClickInterval passes.
	mia.await("Ping")
	mia.await("Ping")
	assert.Len(t, mia.all("RankUpdate"), before)
	assert.GreaterOrEqual(t, s.dial().await("RankUpdate").Get("ranks.0.ClickInterval").Int(), int64(1))
}

func TestTheNotificationRemovesASilentPlayerAmongManyKeys(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	fill := `for i = 1, 100000 do redis.call('SET', 'other:' .. i, '', 'EX', 3600) end return 1`
	require.NoError(t, redis.Client().Eval(t.Context(), fill, nil).Err())
	s := startServer(t, redis.URL(), "--ttl=1s")

	mia := s.dial()
	login := mia.joinWith(object{"nickname": "mia"}).Get("loginTime").Time()
	mia.awaitRanks("live", "mia:0")
	gone := mia.awaitRanks("live")

	assert.False(t, gone.Get("at").Time().Before(login.Add(time.Second)), "never before the deadline")
	removals := s.admin(http.MethodGet, "/api/status", nil).Get("removals")
	assert.EqualValues(t, 1, removals.Get("notification").Int())
	assert.EqualValues(t, 0, removals.Get("sweep").Int())
}

func TestStoppingStoresPendingClicksAndSaysGoingAway(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	first := startServer(t, redis.URL(), "--click-rate=0")
	mia := first.dial()
	login := mia.joinWith(object{"nickname": "mia"}).Get("loginTime").Str
	mia.click(500)
	require.NoError(t, first.stop())
	assert.Equal(t, 1001, mia.awaitClose())

	second := startServer(t, redis.URL())
	assert.Equal(t, []string{"mia:500"}, second.ranking("live"))
	assert.Equal(t, login, second.dial().joinWith(object{"token": mia.Token}).Get("loginTime").Str)
}

func TestInactiveLeavesAtOnceAndTheNextClickRejoins(t *testing.T) {
	t.Parallel()
	s := startAlone(t)
	mia := s.join("mia")
	mia.click(2)
	mia.awaitRanks("live", "mia:2")
	mia.send("UserInactive", object{"nickname": "mia"})
	mia.awaitRanks("live")
	mia.click(1)
	assert.Equal(t, mia.ID, mia.awaitRanks("live", "mia:1").Get("ranks.0.playerId").Str)
	assert.Equal(t, []string{"mia:3"}, s.ranking("alltime"))
}
