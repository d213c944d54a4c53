package e2e

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"pulseboard/internal/redistest"
)

func TestDefaultBoardsAreMadeOnce(t *testing.T) {
	t.Parallel()
	redisURL := redistest.Start(t).URL()
	s := startServer(t, redisURL)
	assert.JSONEq(t, `[
		["alltime", "clicks", "sum", false, "", 30], ["daily", "clicks", "sum", false, "daily", 30],
		["live", "clicks", "sum", true, "", 30], ["runner", "runs", "best", false, "", 30]
	]`, s.get("/api/boards").Get("boards.#.[name,source,operator,live,reset,keep]").Raw)

	s.admin(http.MethodDelete, "/api/boards/daily", nil)
	assertRefusal(t, s.request(adminKey, http.MethodDelete, "/api/boards/live", nil), http.StatusForbidden, "forbidden", "live board")
	assertRefusal(t, s.request(adminKey, http.MethodPut, "/api/boards/live", object{"live": false}), http.StatusConflict, "conflict", "live")
	assert.Equal(t, `["alltime","live","runner"]`, startServer(t, redisURL).get("/api/boards").Get("boards.#.name").Raw)
}

func TestADefinitionChangesOnlyInTheFieldsGiven(t *testing.T) {
	t.Parallel()
	s := startAlone(t)
	const settings = "[name,operator,order,source,live,reset,timezone,keep,min,max,season]"
	created := s.admin(http.MethodPut, "/api/boards/laps", nil)
	assert.Equal(t, http.StatusCreated, created.Status)
	assert.Equal(t, `["laps","best","desc","backend",false,"","UTC",30,null,null,1]`, created.Get(settings).Raw)
	assert.Equal(t, "null", created.Get("endsAt").Raw)

	s.defineBoard("laps", object{"order": "asc", "min": 1, "max": maxExactScore, "reset": "monthly"})
	changed := s.defineBoard("laps", object{"min": nil, "timezone": "Asia/Tokyo"})
	assert.Equal(t, http.StatusOK, changed.Status)
	assert.Equal(t, `["laps","best","asc","backend",false,"monthly","Asia/Tokyo",30,null,9007199254740991,1]`, changed.Get(settings).Raw)
	assert.Contains(t, changed.Get("endsAt").Str, "T15:00:00.000Z")

	assert.Equal(t, changed.Get(settings).Raw, s.admin(http.MethodPut, "/api/boards/laps", changed.Body).Get(settings).Raw, "a definition can be sent back")
	assert.Equal(t, "null", s.defineBoard("laps", object{"reset": nil}).Get("endsAt").Raw)
}

func TestChangesToOneBoardAtOnceAllHold(t *testing.T) {
	t.Parallel()
	s := startAlone(t)
	var changes sync.WaitGroup
	for _, change := range []object{{"min": 1}, {"max": 9}, {"keep": 2}, {"order": "asc"}, {"source": "players"}} {
		changes.Go(func() { s.defineBoard("laps", change) })
	}
	changes.Wait()
	assert.Equal(t, `[1,9,2,"asc","players"]`, s.defineBoard("laps", object{}).Get("[min,max,keep,order,source]").Raw)
}

func TestABadDefinitionIsRefusedWithTheCause(t *testing.T) {
	t.Parallel()
	s := startAlone(t, "--no-demo")
	for body, cause := range map[string]string{
		`{"operator":"max"}`:                    "operator must be one of sum, best, last",
		`{"order":"up"}`:                        "order must be one of desc, asc",
		`{"source":"anyone"}`:                   "source must be one of",
		`{"oder":"asc"}`:                        `unknown field "oder"`,
		`{"live":"yes"}`:                        "live must be true or false",
		`{"min":1.5}`:                           "min must be a whole number",
		`{"min":2,"max":1}`:                     "min is greater than max",
		`{"max":9007199254740992}`:              "within ±9007199254740991",
		`{"keep":1001}`:                         "keep must be from 0 to 1000",
		`{"reset":"yearly"}`:                    "reset must be daily, weekly, monthly or a cron line",
		`{"timezone":"Paris"}`:                  "timezone must be an IANA name",
		`{"endsAt":"Friday"}`:                   "startsAt and endsAt",
		`{"source":"clicks","operator":"best"}`: "operator must be sum",
		`{"source":"runs","max":5}`:             "do not apply",
		`[]`:                                    "must be an object",
		`{"operator":`:                          "not valid JSON",
	} {
		assertRefusal(t, s.request(adminKey, http.MethodPut, "/api/boards/laps", body), http.StatusBadRequest, "bad_message", cause)
	}
	for _, name := range []string{".hidden", "a:b", "a%20b", "%7Bx%7D", strings.Repeat("n", 65)} {
		assertRefusal(t, s.request(adminKey, http.MethodPut, "/api/boards/"+name, nil), http.StatusBadRequest, "bad_message", "name")
	}
	assert.Equal(t, `["live"]`, s.get("/api/boards").Get("boards.#.name").Raw)
}

func TestAChangeThatWouldReinterpretScoresIsRefused(t *testing.T) {
	t.Parallel()
	s := startAlone(t)
	s.defineBoard("laps", object{"operator": "sum"})
	s.score("laps", "mia", 5)
	assertRefused := func() {
		t.Helper()
		for field, value := range (object{"operator": "last", "order": "asc", "live": true, "source": "clicks"}) {
			reply := s.request(adminKey, http.MethodPut, "/api/boards/laps", object{field: value, "keep": 0})
			assertRefusal(t, reply, http.StatusConflict, "conflict", "changing "+field)
		}
	}
	assertRefused()
	s.endSeason("laps")
	assertRefused()
	s.admin(http.MethodPut, "/api/bans/mia", nil)
	assertRefused()
	s.admin(http.MethodDelete, "/api/bans/mia", nil)

	s.defineBoard("laps", object{"source": "players", "max": 3, "reset": "weekly"})
	assert.Equal(t, []string{"mia:5"}, s.rowsAt("/api/boards/laps?season=1"))
}

func TestADeletedBoardLeavesNothingForItsSuccessor(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	s := startServer(t, redis.URL())
	s.defineBoard("taps", object{"source": "clicks", "reset": "0 0 29 2 *"})
	s.score("taps", "zed", 5)
	s.endSeason("taps")
	mia := s.join("mia")
	mia.subscribeTo("taps")
	mia.click(1)
	mia.awaitRanks("taps", "mia:1")

	s.admin(http.MethodDelete, "/api/boards/taps", nil)
	assert.Equal(t, "taps", mia.awaitError("not_found").Get("board").Str)
	mia.click(1)
	s.awaitRanking("alltime", "mia:2")
	assert.Empty(t, redis.Client().Keys(t.Context(), "*taps*").Val())
	assert.Equal(t, http.StatusNotFound, s.request(adminKey, http.MethodDelete, "/api/boards/taps", nil).Status)

	assert.EqualValues(t, 1, s.defineBoard("taps", object{"order": "asc"}).Get("season").Int())
	assert.Empty(t, s.ranking("taps"))
}
