package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pulseboard/internal/redistest"
)

// endSeasonSoon schedules one end, a second or two from now, and returns it. The next is a year later.
func (s *server) endSeasonSoon(board string) time.Time {
	s.t.Helper()
	// A request so slow that it misses its second is made again.
	for {
		end := time.Now().UTC().Add(2 * time.Second).Truncate(time.Second)
		if s.defineBoard(board, object{"reset": end.Format("5 4 15 2 1 *")}).Get("endsAt").Time().Equal(end) {
			return end
		}
	}
}

// backdateSeason moves a board's stored season into the past, as time passing would.
func backdateSeason(t *testing.T, redis *goredis.Client, board response, by time.Duration) {
	t.Helper()
	var definition object
	require.NoError(t, json.Unmarshal([]byte(board.Body), &definition))
	name, end := board.Get("name").Str, board.Get("endsAt").Time().Add(-by)
	definition["startsAt"], definition["endsAt"] = board.Get("startsAt").Time().Add(-by), end
	require.NoError(t, redis.HSet(t.Context(), "pb:{default}:boards", name, asJSON(t, definition)).Err())
	require.NoError(t, redis.ZAdd(t.Context(), "pb:{default}:season-ends", goredis.Z{Member: name, Score: float64(end.UnixMilli())}).Err())
}

func TestScheduledSeasonsFollowTheLocalCalendar(t *testing.T) {
	t.Parallel()
	s := startAlone(t, "--no-demo")
	zone, err := time.LoadLocation("America/New_York")
	require.NoError(t, err)
	for reset, days := range map[string]int{"daily": 1, "weekly": 7} {
		board := s.defineBoard(reset, object{"reset": reset, "timezone": zone.String()})
		start := board.Get("startsAt").Time().In(zone)
		assert.Equal(t, "00:00:00", start.Format(time.TimeOnly))
		assert.Equal(t, start.AddDate(0, 0, days).UTC(), board.Get("endsAt").Time())
		assert.True(t, reset == "daily" || start.Weekday() == time.Monday, start)
	}
}

func TestASeasonEndsOnceUnderThreeServersAndEveryScoreIsInOne(t *testing.T) {
	t.Parallel()
	redisURL := redistest.Start(t).URL()
	servers := []*server{startServer(t, redisURL), startServer(t, redisURL), startServer(t, redisURL)}
	s := servers[0]
	s.defineBoard("cup", object{"operator": "sum"})
	for i := range servers {
		s.score("cup", fmt.Sprint("p", i), 1)
	}
	end := s.endSeasonSoon("cup")

	// Each server's player scores until one point lands in the new season.
	pointsBefore := make([]int64, len(servers))
	var players sync.WaitGroup
	for i, through := range servers {
		players.Go(func() {
			pace := time.NewTicker(10 * time.Millisecond)
			defer pace.Stop()
			for pointsBefore[i] = 1; through.score("cup", fmt.Sprint("p", i), 1).Get("ClickTime").Time().Before(end); pointsBefore[i]++ {
				<-pace.C
			}
		})
	}
	players.Wait()

	seasons := s.get("/api/boards/cup/seasons").Get("seasons")
	require.Equal(t, "[2,1]", seasons.Get("#.id").Raw)
	assert.Equal(t, end, seasons.Get("1.endsAt").Time())
	assert.Equal(t, end, seasons.Get("0.startsAt").Time())
	for i, points := range pointsBefore {
		row := fmt.Sprint("/api/boards/cup/players/p", i)
		assert.Equal(t, points, s.get(row+"?season=1").Get("score").Int())
		assert.EqualValues(t, 1, s.get(row).Get("score").Int())
	}
}

func TestViewersArePushedTheEmptyBoardWhenNobodyPlays(t *testing.T) {
	t.Parallel()
	s := startAlone(t, "--ttl=1h")
	s.defineBoard("cup", object{})
	mia := s.join("mia")
	s.score("cup", mia.ID, 3)
	mia.subscribeTo("cup")
	mia.awaitPlace("cup", 1, 3)

	s.endSeasonSoon("cup")
	assert.Equal(t, "[0,[]]", mia.awaitRanks("cup").Get("[total,ranks]").Raw)
	assert.Equal(t, "[null,1]", mia.awaitPlace("cup", 0, 0).Get("[rank,previousRank]").Raw)
}

func TestASeasonEndsOnceAfterWeeksWithNoServer(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	s := startServer(t, redis.URL())
	board := s.defineBoard("cup", object{"reset": "weekly", "keep": 1})
	s.score("cup", "mia", 5)
	s.score("cup", "zed", 5)
	require.NoError(t, s.stop())
	const away = 3 * 7 * 24 * time.Hour
	backdateSeason(t, redis.Client(), board, away)

	for _, s := range []*server{startServer(t, redis.URL()), startServer(t, redis.URL())} {
		seasons := s.get("/api/boards/cup/seasons").Get("seasons")
		require.Equal(t, "[2,1]", seasons.Get("#.id").Raw, "the weeks between make no empty seasons, which would push this one out")
		assert.Equal(t, board.Get("endsAt").Time().Add(-away), seasons.Get("1.endsAt").Time())
		assert.Equal(t, board.Get("[startsAt,endsAt]").Raw, seasons.Get("0.[startsAt,endsAt]").Raw)
		assert.Equal(t, []string{"mia:5", "zed:5"}, s.rowsAt("/api/boards/cup?season=1"))
		assert.Empty(t, s.ranking("cup"))
	}
}

func TestOnlyTheLastSeasonsAreKept(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	s := startServer(t, redis.URL())
	plannedEnd := s.defineBoard("cup", object{"keep": 2, "reset": "0 0 29 2 *"}).Get("endsAt").Str
	for season := int64(1); season <= 4; season++ {
		s.score("cup", "mia", season)
		next := s.endSeason("cup")
		assert.Equal(t, season+1, next.Get("season").Int())
		assert.Equal(t, plannedEnd, next.Get("endsAt").Str, "ending one early does not move the schedule")
	}
	seasons := s.get("/api/boards/cup/seasons").Get("seasons")
	assert.Equal(t, "[5,4,3]", seasons.Get("#.id").Raw)
	assert.Equal(t, seasons.Get("[0.startsAt,1.startsAt]").Raw, seasons.Get("[1.endsAt,2.endsAt]").Raw)
	assert.Equal(t, []string{"mia:3"}, s.rowsAt("/api/boards/cup?season=3"))
	assertRefusal(t, s.get("/api/boards/cup?season=2"), http.StatusNotFound, "not_found", "no longer keeps")

	s.defineBoard("cup", object{"keep": 0})
	assert.Equal(t, "[5]", s.get("/api/boards/cup/seasons").Get("seasons.#.id").Raw)
	assert.Empty(t, redis.Client().Keys(t.Context(), "*cup*").Val())
}
