package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pulseboard/internal/redistest"
)

const maxExactScore = 1<<53 - 1

func TestWhoeverReachedAScoreFirstRanksFirstInEveryView(t *testing.T) {
	t.Parallel()
	s := startAlone(t, "--ttl=1h")
	amy, zed, mia := s.join("amy"), s.join("zed"), s.join("mia")
	for i, player := range []*client{mia, zed, amy} {
		player.click(5)
		player.awaitPlace("live", int64(i+1), 5)
	}

	want := []string{"mia:5", "zed:5", "amy:5"}
	for _, board := range []string{"live", "alltime"} {
		path := "/api/boards/" + board
		assert.Equal(t, want, s.rowsAt(path))
		assert.Equal(t, want, s.rowsAt(path+"?players="+amy.ID+","+mia.ID+","+zed.ID))
		assert.Equal(t, want, s.rowsAt(path+"/players?minScore=5"))
		assert.Equal(t, want, rowsOf(s.get(path+"/players/"+zed.ID+"?around=1").Get("around")))
		assert.Equal(t, want, rowsOf(s.dial().subscribeTo(board).Get("ranks")))
	}
	s.endSeason("alltime")
	assert.Equal(t, want, s.rowsAt("/api/boards/alltime?season=1"))
}

func TestAWorseOrEqualScoreMovesNothingOnABestBoard(t *testing.T) {
	t.Parallel()
	s := startAlone(t)
	s.defineBoard("arcade", object{"operator": "best"})
	watcher := s.dial()
	watcher.awaitRanks("live")
	watcher.subscribeTo("arcade")
	first := s.score("arcade", "A", 100)
	watcher.awaitRanks("arcade", "A:100")
	s.score("arcade", "B", 90)
	watcher.awaitRanks("arcade", "A:100", "B:90")

	for _, score := range []int64{50, 100} {
		row := s.score("arcade", "A", score)
		assert.Equal(t, "[1,1,100]", row.Get("[rank,previousRank,score]").Raw)
		assert.Equal(t, first.Get("ClickTime").Str, row.Get("ClickTime").Str)
	}
	assert.EqualValues(t, 2, s.score("arcade", "B", 100).Get("rank").Int())
	assert.Equal(t, []string{"A:100", "B:100"}, rowsOf(watcher.await("RankUpdate").Get("ranks")))

	s.score("arcade", "B", 101)
	assert.JSONEq(t, `{"type":"NewRecord","board":"arcade","playerId":"A","nickname":"A","score":100}`, watcher.await("NewRecord").Raw)
	assert.JSONEq(t, `{"type":"NewRecord","board":"arcade","playerId":"B","nickname":"B","score":101}`, watcher.await("NewRecord").Raw)
}

func TestTheLargestScoreIsExactAndNothingPassesIt(t *testing.T) {
	t.Parallel()
	s := startAlone(t)
	s.defineBoard("gold", object{"operator": "sum"})
	assert.Equal(t, "9007199254740991", s.score("gold", "mia", maxExactScore).Get("score").Raw)
	s.score("gold", "zed", -maxExactScore)

	for score, code := range map[string]string{
		"1": "score_out_of_range", "1e400": "score_out_of_range", "-9007199254740992": "score_out_of_range",
		"1.5": "bad_message", "-1.0000000000000000001": "bad_message", `"NaN"`: "bad_message", `"-1"`: "bad_message", "null": "bad_message",
	} {
		reply := s.request(adminKey, http.MethodPost, "/api/boards/gold/scores", `{"playerId":"mia","score":`+score+`}`)
		assertRefusal(t, reply, http.StatusBadRequest, code, "")
	}
	assert.Equal(t, []string{"mia:9007199254740991", "zed:-9007199254740991"}, rowsOf(s.dial().subscribeTo("gold").Get("ranks")))
	assert.Equal(t, "9007199254739991", s.admin(http.MethodPost, "/api/boards/gold/scores", `{"playerId":"mia","score":-1e3}`).Get("score").Raw)
}

func TestMinAndMaxBoundEachScoreAndNotTheTotal(t *testing.T) {
	t.Parallel()
	s := startAlone(t)
	s.defineBoard("dice", object{"operator": "sum", "min": 1, "max": 6})
	s.score("dice", "mia", 1)
	s.score("dice", "mia", 6)
	for score, cause := range map[int]string{0: "min, 1", 7: "max, 6"} {
		reply := s.request(adminKey, http.MethodPost, "/api/boards/dice/scores", object{"playerId": "mia", "score": score})
		assertRefusal(t, reply, http.StatusBadRequest, "score_out_of_range", cause)
	}
	assert.Equal(t, []string{"mia:7"}, s.ranking("dice"))
}

func TestMetadataStaysWithTheScoreThatCounts(t *testing.T) {
	t.Parallel()
	s := startAlone(t)
	submit := func(board string, score int, metadata string) response {
		body := fmt.Sprintf(`{"playerId":"mia","score":%d,"metadata":%s}`, score, metadata)
		return s.request(adminKey, http.MethodPost, "/api/boards/"+board+"/scores", body)
	}
	const record = `{"replay":12345678901234567890,"note":"a\nb\u0000 小明"}`
	for operator, want := range map[string]string{"best": record, "last": `"later"`, "sum": `"later"`} {
		s.defineBoard(operator, object{"operator": operator})
		submit(operator, 10, record)
		assert.Equal(t, want, submit(operator, 5, `"later"`).Get("metadata").Raw, operator)
		assert.Equal(t, want, s.get("/api/boards/"+operator).Get("ranks.0.metadata").Raw, operator)
	}
	assert.False(t, submit("best", 11, "null").Get("metadata").Exists(), "a better score does not inherit it")

	text := func(bytes int) string { return `"` + strings.Repeat("x", bytes-2) + `"` }
	assert.Equal(t, text(1024), submit("best", 12, text(1024)).Get("metadata").Raw)
	assertRefusal(t, submit("best", 13, text(1025)), http.StatusBadRequest, "bad_message", "the limit is 1024")
	assert.Equal(t, []string{"mia:12"}, s.ranking("best"))
}

func TestAnIdempotencyKeyCountsOnceOnAnyServer(t *testing.T) {
	t.Parallel()
	redisURL := redistest.Start(t).URL()
	servers := []*server{startServer(t, redisURL), startServer(t, redisURL)}
	s := servers[0]
	s.defineBoard("gold", object{"operator": "sum", "max": 100})
	submit := func(to *server, key, id string, score int) response {
		return to.request(adminKey, http.MethodPost, "/api/boards/gold/scores", object{"playerId": id, "score": score}, "Idempotency-Key", key)
	}

	var racers sync.WaitGroup
	for i := range 10 {
		racers.Go(func() {
			assert.Equal(t, "[1,null,5]", submit(servers[i%2], "match-1", "mia", 5).Get("[rank,previousRank,score]").Raw)
		})
		racers.Go(func() { assert.Equal(t, http.StatusOK, submit(servers[i%2], fmt.Sprint("tick-", i), "zed", -1).Status) })
	}
	racers.Wait()
	assert.Equal(t, []string{"mia:5", "zed:-10"}, s.ranking("gold"))

	assertRefusal(t, submit(s, "match-1", "mia", 6), http.StatusConflict, "conflict", "Idempotency-Key")
	assert.Equal(t, http.StatusOK, submit(s, "match-1", "amy", 6).Status, "a key belongs to one player")
	assert.Equal(t, http.StatusBadRequest, submit(s, "match-2", "mia", 101).Status)
	assert.Equal(t, http.StatusOK, submit(s, "match-2", "mia", 2).Status, "a refusal does not spend the key")

	s.endSeason("gold")
	assert.EqualValues(t, 5, submit(s, "match-1", "mia", 5).Get("score").Int())
	assert.Empty(t, s.ranking("gold"), "a retry does not count again in the next season")
}

func TestConcurrentSubmitsShareBatches(t *testing.T) {
	t.Parallel()
	s := startAlone(t)
	s.defineBoard("gold", object{"operator": "sum"})
	const senders, each = 20, 10
	var sending sync.WaitGroup
	for range senders {
		sending.Go(func() {
			for range each {
				s.score("gold", "mia", 1)
			}
		})
	}
	sending.Wait()
	assert.Equal(t, []string{fmt.Sprint("mia:", senders*each)}, s.ranking("gold"))

	counted := regexp.MustCompile(`batch_size_count (\d+)`).FindStringSubmatch(s.admin(http.MethodGet, "/metrics", nil).Body)
	require.Len(t, counted, 2)
	batches, err := strconv.Atoi(counted[1])
	require.NoError(t, err)
	assert.Less(t, batches, senders*each*3/4)
}

func TestAPlayerSubmitsOnlyAsTheirTokenSays(t *testing.T) {
	t.Parallel()
	s := startAlone(t)
	s.defineBoard("open", object{"source": "players"})
	token := signToken(t, "u1", "Mia")
	row := s.request(token, http.MethodPost, "/api/boards/open/scores", object{"score": 3, "nickname": "Admin"})
	assert.Equal(t, `["u1","Mia",3]`, row.Get("[playerId,nickname,score]").Raw)
	for _, board := range []string{"live", "alltime", "runner"} {
		reply := s.request(token, http.MethodPost, "/api/boards/"+board+"/scores", object{"score": 3})
		assertRefusal(t, reply, http.StatusForbidden, "forbidden", "players may not submit")
	}
}

func TestALiveBoardTakesScoresOnlyWhileThePlayerIsOnline(t *testing.T) {
	t.Parallel()
	s := startAlone(t, "--ttl=1h")
	s.defineBoard("lobby", object{"operator": "sum", "live": true})
	offline := s.request(adminKey, http.MethodPost, "/api/boards/lobby/scores", object{"playerId": "u1", "score": 1})
	assertRefusal(t, offline, http.StatusConflict, "not_joined", "not online")

	token := signToken(t, "u1", "mia")
	for range 2 {
		require.Equal(t, http.StatusOK, s.request(token, http.MethodPost, "/api/heartbeat", nil).Status)
		assert.Empty(t, s.ranking("lobby"))
		s.score("lobby", "u1", 4)
		assert.Equal(t, []string{"mia:4"}, s.ranking("lobby"))
		require.Equal(t, http.StatusNoContent, s.request(token, http.MethodPost, "/api/leave", nil).Status)
		assert.Empty(t, s.ranking("lobby"))
	}
}
