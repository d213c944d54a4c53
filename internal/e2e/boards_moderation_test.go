package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pulseboard/internal/redistest"
)

// moderatedGame has two servers, with a tab of the cheat on each. On cup, in both its seasons, the cheat
// ties with mia and zed and ranks between them.
type moderatedGame struct {
	*server
	redis *redistest.Server
	cheat *client
	tabs  []*client
}

func startModeratedGame(t *testing.T) moderatedGame {
	t.Helper()
	redis := redistest.Start(t)
	s, other := startServer(t, redis.URL(), "--ttl=1h"), startServer(t, redis.URL(), "--ttl=1h")
	cheat := s.join("cheat")
	cheat.click(1)
	s.awaitRanking("alltime", "cheat:1")
	s.defineBoard("cup", object{"source": "players"})
	for season := int64(1); season <= 2; season++ {
		for _, id := range []string{"mia", cheat.ID, "zed"} {
			s.score("cup", id, season)
		}
		if season == 1 {
			s.endSeason("cup")
		}
	}
	tabs := []*client{cheat, other.resume(cheat.Token)}
	tabs[1].sync()
	return moderatedGame{s, redis, cheat, tabs}
}

func (g moderatedGame) assertCheatIsNowhere() {
	g.t.Helper()
	assert.Equal(g.t, []string{"mia:1", "zed:1"}, g.rowsAt("/api/boards/cup?season=1"))
	assert.Equal(g.t, "[2,[1,2]]", g.get("/api/boards/cup").Get("[total,ranks.#.rank]").Raw)
	assert.Empty(g.t, g.rowsAt("/api/boards/cup?players="+g.cheat.ID))
	assert.Equal(g.t, http.StatusNotFound, g.get("/api/boards/cup/players/"+g.cheat.ID).Status)
	assert.Empty(g.t, g.ranking("live"))
	assert.Empty(g.t, g.ranking("alltime"))
	assert.Equal(g.t, "0", g.get("/api/online/count").Get("count").Raw)
}

func TestABanHidesAPlayerEverywhereAndUnbanRestoresTheirPlaces(t *testing.T) {
	t.Parallel()
	g := startModeratedGame(t)
	id, watcher := g.cheat.ID, g.dial()
	watcher.subscribeTo("cup")
	report := func() string {
		return g.admin(http.MethodGet, "/api/players/"+id, nil).Get(`[online,banned,rows.#(board=="cup").rank]`).Raw
	}
	assert.Equal(t, "[true,false,2]", report())

	for range 2 {
		assert.Equal(t, http.StatusNoContent, g.admin(http.MethodPut, "/api/bans/"+id, nil).Status)
	}
	returning := g.dial()
	returning.send("NewUser", object{"token": g.cheat.Token})
	for _, tab := range append(g.tabs, returning) {
		tab.awaitError("banned")
		assert.Equal(t, 4003, tab.awaitClose())
	}
	watcher.awaitRanks("cup", "mia:2", "zed:2")
	g.assertCheatIsNowhere()
	assert.Equal(t, "[false,true]", report())
	assert.Equal(t, `["`+id+`"]`, g.admin(http.MethodGet, "/api/bans", nil).Get("bans.#.playerId").Raw)
	for _, credential := range []string{g.cheat.Token, adminKey} {
		reply := g.request(credential, http.MethodPost, "/api/boards/cup/scores", object{"playerId": id, "score": 99})
		assertRefusal(t, reply, http.StatusForbidden, "banned", "banned")
	}
	assertRefusal(t, g.request(g.cheat.Token, http.MethodPost, "/api/heartbeat", nil), http.StatusForbidden, "banned", "banned")

	g.admin(http.MethodDelete, "/api/bans/"+id, nil)
	watcher.awaitRanks("cup", "mia:2", "cheat:2", "zed:2")
	assert.Equal(t, []string{"mia:1", "cheat:1", "zed:1"}, g.rowsAt("/api/boards/cup?season=1"))
	assert.Empty(t, g.ranking("live"))
	assert.Equal(t, "[]", g.admin(http.MethodGet, "/api/bans", nil).Get("bans").Raw)
	g.resume(g.cheat.Token).click(1)
	g.awaitRanking("alltime", "cheat:2")
}

// lastingRedisText is the name and the content of every key that does not expire by itself.
func lastingRedisText(t *testing.T, redis *goredis.Client) (text string) {
	t.Helper()
	ctx := t.Context()
	for _, key := range redis.Keys(ctx, "*").Val() {
		if redis.PTTL(ctx, key).Val() != -1 {
			continue
		}
		read := map[string][]any{"hash": {"HGETALL", key}, "zset": {"ZRANGE", key, 0, -1}, "set": {"SMEMBERS", key}, "string": {"GET", key}}
		content, err := redis.Do(ctx, read[redis.Type(ctx, key).Val()]...).Result()
		require.NoError(t, err, key)
		text += fmt.Sprintln(key, content)
	}
	return text
}

func TestErasingAPlayerLeavesNothingOfThem(t *testing.T) {
	t.Parallel()
	g := startModeratedGame(t)
	g.defineBoard("lobby", object{"live": true})
	g.score("lobby", g.cheat.ID, 1)
	redis := g.redis.Client()
	require.Contains(t, lastingRedisText(t, redis), g.cheat.ID)

	assert.Equal(t, http.StatusNoContent, g.admin(http.MethodDelete, "/api/players/"+g.cheat.ID, nil).Status)
	for _, tab := range g.tabs {
		assert.Equal(t, 4004, tab.awaitClose())
	}
	g.assertCheatIsNowhere()
	stored := lastingRedisText(t, redis)
	assert.NotContains(t, stored, g.cheat.ID)
	assert.NotContains(t, stored, "cheat")
}

func TestErasingABannedPlayerTakesTheHiddenRowsAndKeepsTheBan(t *testing.T) {
	t.Parallel()
	g := startModeratedGame(t)
	g.admin(http.MethodPut, "/api/bans/"+g.cheat.ID, nil)
	g.admin(http.MethodDelete, "/api/players/"+g.cheat.ID, nil)
	assert.True(t, g.admin(http.MethodGet, "/api/players/"+g.cheat.ID, nil).Get("banned").Bool())
	g.admin(http.MethodDelete, "/api/bans/"+g.cheat.ID, nil)
	g.assertCheatIsNowhere()
}

func TestDeletingARowTouchesOneSeasonOfOneBoard(t *testing.T) {
	t.Parallel()
	g := startModeratedGame(t)
	row := "/api/boards/cup/players/" + g.cheat.ID + "?season=1"
	g.admin(http.MethodDelete, row, nil)
	assert.Equal(t, http.StatusNotFound, g.request(adminKey, http.MethodDelete, row, nil).Status)
	assert.Equal(t, []string{"mia:1", "zed:1"}, g.rowsAt("/api/boards/cup?season=1"))
	assert.Equal(t, []string{"mia:2", "cheat:2", "zed:2"}, g.ranking("cup"))
	assert.Equal(t, []string{"cheat:1"}, g.ranking("alltime"))
}

func TestOneRequestClearsAFloodOfJunkGuests(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	s := startServer(t, redis.URL(), "--ttl=1h", "--ip-limit=0")
	s.defineBoard("cup", object{"source": "players"})
	s.score("cup", "junkrat", 1)
	s.request(s.join("mia").Token, http.MethodPost, "/api/boards/cup/scores", object{"score": 1})
	// More than one step of the scan, and more than one script of removals.
	const senders, each = 25, 44
	var flood sync.WaitGroup
	for sender := range senders {
		flood.Go(func() {
			for i := range each {
				token := signClaims(t, object{"sub": fmt.Sprint("g", sender, "-", i), "name": fmt.Sprint("ＪUNK", i), "guest": true})
				assert.Equal(t, http.StatusOK, s.request(token, http.MethodPost, "/api/boards/cup/scores", object{"score": 7}).Status)
			}
		})
	}
	flood.Wait()

	const junk = "/api/boards/cup/players?guests=true&nickname=junk"
	preview := s.admin(http.MethodGet, junk+"&limit=3", nil)
	assert.Equal(t, fmt.Sprintf("[%d,[1,2,3]]", senders*each), preview.Get("[matched,ranks.#.rank]").Raw)
	assert.EqualValues(t, senders*each, s.admin(http.MethodDelete, junk, nil).Get("removed").Int())
	assert.Equal(t, []string{"junkrat:1", "mia:1"}, s.ranking("cup"))
}

func TestARemovalTakesWhatTheSameSearchShows(t *testing.T) {
	t.Parallel()
	s := startAlone(t)
	s.defineBoard("cup", object{})
	var last time.Time
	for i, id := range []string{"amy", "banned", "mia", "zed"} {
		eventuallyEqual(t, true, func() bool { return time.Since(last) > time.Millisecond })
		last = s.score("cup", id, int64(i)).Get("ClickTime").Time()
	}
	s.admin(http.MethodPut, "/api/bans/banned", nil)
	for filter, want := range map[string]string{
		"minScore=1": `[2,["zed","mia"]]`, "maxScore=0": `[1,["amy"]]`, "nickname=M": `[2,["mia","amy"]]`, "guests=true": "[0,[]]",
		"since=" + last.Format(time.RFC3339Nano): `[1,["zed"]]`,
	} {
		assert.Equal(t, want, s.admin(http.MethodGet, "/api/boards/cup/players?"+filter, nil).Get("[matched,ranks.#.playerId]").Raw, filter)
	}

	// A filter that is misspelt, or left empty by a script, must not widen the removal.
	for _, filter := range []string{"", "season=1", "minScore=0&nick=zed", "minScore=0&nickname=", "minScore=0&season=", "minScore=0&limit=1", "guests=false", "since=today"} {
		assertRefusal(t, s.request(adminKey, http.MethodDelete, "/api/boards/cup/players?"+filter, nil), http.StatusBadRequest, "bad_message", "")
	}
	assert.EqualValues(t, 2, s.admin(http.MethodDelete, "/api/boards/cup/players?minScore=1", nil).Get("removed").Int())
	s.admin(http.MethodDelete, "/api/bans/banned", nil)
	assert.Equal(t, []string{"banned:1", "amy:0"}, s.ranking("cup"))
}

func TestASearchShowsTheBestMatchesInTheBoardsOwnOrder(t *testing.T) {
	t.Parallel()
	s := startAlone(t)
	random := rand.New(rand.NewPCG(1, 2))
	for _, order := range []string{"desc", "asc"} {
		s.defineBoard(order, object{"order": order, "operator": "last"})
		for range 120 {
			s.score(order, fmt.Sprint("p", random.IntN(60)), random.Int64N(7)-3)
		}
		matches := s.get("/api/boards/" + order + "?limit=1000").Get("ranks.#(score>=-1)#.playerId").Value().([]any)
		for _, limit := range []int{1, 7, 1000} {
			found := s.admin(http.MethodGet, fmt.Sprintf("/api/boards/%s/players?minScore=-1&limit=%d", order, limit), nil)
			assert.EqualValues(t, len(matches), found.Get("matched").Int())
			assert.Equal(t, matches[:min(limit, len(matches))], found.Get("ranks.#.playerId").Value(), "%s, limit %d", order, limit)
		}
	}
}
