package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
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
