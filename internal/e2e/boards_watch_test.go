package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pulseboard/internal/redistest"
)

func TestSubscribingPushesABoardFromAnyServerUntilUnsubscribed(t *testing.T) {
	t.Parallel()
	redisURL := redistest.Start(t).URL()
	s, other := startServer(t, redisURL, "--top=2"), startServer(t, redisURL)
	watcher, witness := s.dial(), s.dial()
	watcher.awaitRanks("live")
	watcher.send("Subscribe", object{"board": "cup", "id": 1})
	assert.Equal(t, `[1,"cup"]`, watcher.awaitError("not_found").Get("[id,board]").Raw)

	s.defineBoard("cup", object{})
	assert.Equal(t, "[0,[]]", watcher.subscribeTo("cup").Get("[total,ranks]").Raw)
	witness.subscribeTo("cup")
	other.score("cup", "mia", 9)
	other.score("cup", "zed", 8)
	watcher.awaitRanks("cup", "mia:9", "zed:8")
	other.score("cup", "amy", 1)
	assert.EqualValues(t, 3, watcher.await("RankUpdate").Get("total").Int())
	other.score("cup", "amy", 2)
	other.score("cup", "amy", 10)
	assert.Equal(t, []string{"amy:10", "mia:9"}, rowsOf(watcher.await("RankUpdate").Get("ranks")), "a move below the top is not pushed")

	watcher.send("Unsubscribe", object{"board": "cup"})
	watcher.sync()
	received := len(watcher.all("RankUpdate"))
	for _, score := range []int64{11, 12} {
		other.score("cup", "amy", score)
		witness.awaitRanks("cup", fmt.Sprint("amy:", score), "mia:9")
	}
	watcher.sync()
	assert.Len(t, watcher.all("RankUpdate"), received)
}

func TestEverySubscribeWithAnIDIsAnswered(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	watcher := startServer(t, redis.URL()).dial()
	redis.Freeze()
	watcher.send("Subscribe", object{"board": "alltime", "id": 1})
	watcher.send("Subscribe", object{"board": "alltime", "id": 2})
	watcher.sync()
	redis.Thaw()
	for _, id := range []int64{1, 2} {
		watcher.awaitWhere("RankUpdate", func(update gjson.Result) bool { return update.Get("id").Int() == id })
	}
}

func TestStandingFollowsAPlayerInsideTheTopOrNot(t *testing.T) {
	t.Parallel()
	s := startAlone(t, "--top=1", "--ttl=1h")
	s.defineBoard("cup", object{"operator": "last"})
	s.score("cup", "zed", 20)
	s.score("cup", "amy", 5)
	mia := s.join("mia")
	mia.awaitPlace("live", 1, 0)
	mia.subscribeTo("cup")
	next := func() string { return mia.await("Standing").Get("[board,rank,score,previousRank]").Raw }

	s.score("cup", mia.ID, 10)
	assert.Equal(t, `["cup",2,10,null]`, next())
	s.score("cup", "amy", 6)
	s.score("cup", "amy", 15)
	assert.Equal(t, `["cup",3,10,2]`, next(), "only the move that passed her is news")
	s.score("cup", mia.ID, 11)
	assert.Equal(t, `["cup",3,11,3]`, next())

	secondTab := s.dial()
	secondTab.subscribeTo("cup")
	secondTab.joinWith(object{"token": mia.Token})
	assert.Equal(t, "null", secondTab.awaitPlace("cup", 3, 11).Get("previousRank").Raw)

	s.admin(http.MethodDelete, "/api/boards/cup/players/"+mia.ID, nil)
	assert.Equal(t, `["cup",null,0,3]`, next())
}

func TestEveryStandingInACrowdComesRightAfterTheLastChange(t *testing.T) {
	t.Parallel()
	s := startAlone(t, "--ttl=1h", "--ip-limit=0")
	s.defineBoard("cup", object{"order": "asc"})
	crowd := make([]*client, 110)
	var arrivals sync.WaitGroup
	for i := range crowd {
		arrivals.Go(func() {
			id := fmt.Sprint("p", i)
			s.score("cup", id, int64(i))
			crowd[i] = s.dial()
			crowd[i].send("Unsubscribe", object{"board": "live"})
			crowd[i].joinWith(object{"token": signToken(t, id, id)})
			crowd[i].subscribeTo("cup")
		})
	}
	arrivals.Wait()

	s.score("cup", "first", -2)
	s.score("cup", "second", -1)
	for i, player := range crowd {
		player.awaitPlace("cup", int64(i+3), int64(i))
	}
}

func TestABoardThatNobodyWatchesIsNotRead(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	s, stats := startServer(t, redis.URL()), redis.Client()
	// Only the top of a descending board is read with this command.
	topReads := func() string {
		return stats.InfoMap(t.Context(), "commandstats").Item("Commandstats", "cmdstat_zrevrange")
	}
	s.defineBoard("cup", object{"operator": "last"})
	s.defineBoard("marker", object{"operator": "last", "order": "asc"})
	watcher := s.dial()
	watcher.awaitRanks("live")
	watcher.subscribeTo("cup")
	watcher.subscribeTo("marker")
	watcher.send("Unsubscribe", object{"board": "cup"})
	watcher.sync()
	// Changes are heard in order, so a push of the marker shows that the hub has heard of the cup's.
	scoreOnBoth := func(score int64) {
		s.score("cup", "mia", score)
		s.score("marker", "mia", score)
		watcher.awaitRanks("marker", fmt.Sprint("mia:", score))
	}

	scoreOnBoth(0)
	before := topReads()
	require.NotEmpty(t, before)
	for score := range int64(5) {
		scoreOnBoth(score + 1)
	}
	assert.Equal(t, before, topReads())
}

// shownRow is what a client knows of a row, in either form of RankUpdate.
type shownRow struct {
	id, nickname, metadata string
	score                  int64
	clickTime              time.Time
}

// followUpdate decodes a RankUpdate as docs/protocol.md says to.
func followUpdate(before []shownRow, update gjson.Result) (rows []shownRow) {
	for _, row := range update.Get("ranks").Array() {
		rows = append(rows, shownRow{row.Get("playerId").Str, row.Get("nickname").Str, row.Get("metadata").Raw, row.Get("score").Int(), row.Get("ClickTime").Time()})
	}
	ago := func(ms gjson.Result) time.Time {
		return update.Get("at").Time().Add(-time.Duration(ms.Int()) * time.Millisecond)
	}
	for _, entry := range update.Get("changes").Array() {
		switch first := entry.Get("0"); {
		case !entry.IsArray():
			rows = append(rows, before[entry.Int()])
		case first.Type == gjson.Number:
			row := before[first.Int()]
			row.score, row.clickTime = entry.Get("1").Int(), ago(entry.Get("2"))
			rows = append(rows, row)
		default:
			rows = append(rows, shownRow{first.Str, entry.Get("1").Str, entry.Get("4").Raw, entry.Get("2").Int(), ago(entry.Get("3"))})
		}
	}
	return rows
}

func TestShortUpdatesCarryTheSameRowsAsWholeOnes(t *testing.T) {
	t.Parallel()
	s := startAlone(t, "--top=4")
	s.defineBoard("cup", object{"operator": "last"})
	short := dialURL(t, s.socketURL()+"?updates=changes")
	short.awaitRanks("live")
	rows := followUpdate(nil, short.subscribeTo("cup"))

	random := rand.New(rand.NewPCG(4, 4))
	for step := range 80 {
		submission := object{"playerId": fmt.Sprint(random.IntN(7)), "score": maxExactScore - random.IntN(6)}
		switch random.IntN(6) {
		case 0:
			submission["nickname"] = fmt.Sprint("name ", step)
		case 1:
			submission["metadata"] = object{"step": step}
		}
		s.admin(http.MethodPost, "/api/boards/cup/scores", submission)
		if step == 40 {
			s.endSeason("cup")
		}
		for want := followUpdate(nil, s.get("/api/boards/cup?limit=4").Result); !slices.Equal(rows, want); {
			update := short.await("RankUpdate")
			require.False(t, update.Get("ranks").Exists(), update.Raw)
			rows = followUpdate(rows, update)
		}
	}
}
