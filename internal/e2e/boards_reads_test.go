package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pulseboard/internal/redistest"
)

func TestEveryReadWorksOnTheCurrentSeasonAndOnAPastOne(t *testing.T) {
	t.Parallel()
	s := startAlone(t)
	s.defineBoard("laps", object{"order": "asc"})
	for rank := int64(12); rank >= 1; rank-- {
		s.score("laps", fmt.Sprint("p", rank), 10*rank)
	}
	assertReads := func(season string) {
		t.Helper()
		read := func(path, query string) response {
			return s.get("/api/boards/laps" + path + "?" + season + "&" + query)
		}
		for query, ranks := range map[string]string{
			"":                                  "[1,2,3,4,5,6,7,8,9,10]",
			"limit=3&offset=4":                  "[5,6,7]",
			"limit=1000&offset=11":              "[12]",
			"offset=12":                         "[]",
			"players=p9,nobody,p2,p9":           "[2,9]",
			"players=p9,p2,p5&offset=1&limit=1": "[5]",
			"players=":                          "[]",
		} {
			page := read("", query)
			assert.Equal(t, `["laps",1,12,`+ranks+"]", page.Get("[board,season,total,ranks.#.rank]").Raw, query)
			for _, row := range page.Get("ranks").Array() {
				assert.Equal(t, "p"+row.Get("rank").Raw, row.Get("playerId").Str)
			}
		}
		for player, window := range map[string]string{"p1": "[1,2,3]", "p6": "[4,5,6,7,8]", "p12": "[10,11,12]"} {
			row := read("/players/"+player, "around=2")
			assert.Equal(t, player, "p"+row.Get("rank").Raw)
			assert.Equal(t, window, row.Get("around.#.rank").Raw)
		}
		assert.Equal(t, `["rank","playerId","nickname","score","ClickTime","ClickInterval"]`, read("/players/p6", "").Get("@keys").Raw)
		assertRefusal(t, read("/players/nobody", "around=2"), http.StatusNotFound, "not_found", "no row")
	}
	assertReads("")
	s.endSeason("laps")
	s.score("laps", "nobody", 1)
	assertReads("season=1")
}

func TestLongRowsAreReadWholeAndALostOneIsAnError(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	s := startServer(t, redis.URL())
	s.defineBoard("laps", object{})
	replay := strings.Repeat("jump", 200)
	for i, metadata := range []any{"short", nil, replay} {
		s.admin(http.MethodPost, "/api/boards/laps/scores", object{"playerId": fmt.Sprint("p", i), "score": i, "metadata": metadata})
	}
	ranks := s.get("/api/boards/laps").Get("ranks")
	assert.Equal(t, []string{"p2:2", "p1:1", "p0:0"}, rowsOf(ranks))
	assert.Equal(t, []any{replay, "short"}, ranks.Get("#.metadata").Value())

	require.NoError(t, redis.Client().HDel(t.Context(), "pb:{default}:rows:laps:1", "p1").Err())
	for _, query := range []string{"offset=0", "offset=1"} {
		assert.Equal(t, http.StatusServiceUnavailable, s.get("/api/boards/laps?"+query).Status)
	}
	assert.Equal(t, []string{"p0:0"}, s.rowsAt("/api/boards/laps?offset=2"))
}

func TestABadReadIsRefusedWithTheCause(t *testing.T) {
	t.Parallel()
	s := startAlone(t)
	friends := "live?players=" + strings.Repeat("3f2b8c1e-5d4a-4b7e-9c60-1a2b3c4d5e6f,", 1000)
	assert.Equal(t, http.StatusOK, s.get("/api/boards/"+friends).Status)
	for path, cause := range map[string]string{
		"live?limit=0": "limit", "live?limit=1001": "limit", "live?limit=ten": "limit", "live?offset=-1": "offset",
		"live/players/a?around=101": "around", "live/players/a%0Ab": "control characters", "live?players=a%0Ab": "control characters",
		friends + "more": "more than 1000",
	} {
		assertRefusal(t, s.get("/api/boards/"+path), http.StatusBadRequest, "bad_message", cause)
	}
	for path, cause := range map[string]string{
		"Live": "no such board", "nope/seasons": "no such board", "nope/players/a": "no such board",
		"live?season=2": "no such season", "live?season=0": "no such season", "live?season=last": "no such season",
	} {
		assertRefusal(t, s.get("/api/boards/"+path), http.StatusNotFound, "not_found", cause)
	}
}
