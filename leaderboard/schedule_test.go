package leaderboard

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pulseboard/internal/refusal"
	"pulseboard/internal/store"
)

// Their clocks change at or across midnight, by half an hour, by two hours, backwards in summer, or by a whole day.
var awkwardZones = []string{
	"UTC", "America/New_York", "America/Santiago", "America/Havana", "America/St_Johns", "Asia/Beirut", "Asia/Kathmandu",
	"Africa/Casablanca", "Australia/Lord_Howe", "Antarctica/Troll", "Pacific/Apia", "Pacific/Kiritimati",
}

func scheduleOf(t *testing.T, reset, zone string) schedule {
	t.Helper()
	boundaries, err := Settings{Reset: reset, Timezone: zone}.schedule()
	require.NoError(t, err)
	return boundaries
}

func moment(t *testing.T, text string) store.Time {
	t.Helper()
	parsed, err := time.Parse(time.RFC3339, text)
	require.NoError(t, err)
	return store.Time(parsed.UnixMilli())
}

func TestTheSeasonAroundAMoment(t *testing.T) {
	for _, c := range []struct {
		name, reset, zone, at, start string
		hours                        float64
	}{
		{"a week spans the new year", "weekly", "UTC", "2027-01-01T12:00:00Z", "2026-12-28T00:00:00Z", 7 * 24},
		{"Sunday ends a week", "weekly", "UTC", "2027-01-03T23:59:59.999Z", "2026-12-28T00:00:00Z", 7 * 24},
		{"a boundary belongs to the season it starts", "weekly", "UTC", "2027-01-04T00:00:00Z", "2027-01-04T00:00:00Z", 7 * 24},
		{"a leap February", "monthly", "Asia/Tokyo", "2028-01-31T15:00:00Z", "2028-02-01T00:00:00+09:00", 29 * 24},
		{"clocks go forward", "daily", "America/New_York", "2027-03-14T12:00:00Z", "2027-03-14T00:00:00-05:00", 23},
		{"clocks go back", "daily", "America/New_York", "2027-11-07T12:00:00Z", "2027-11-07T00:00:00-04:00", 25},
		{"a leap year's last day", "daily", "America/New_York", "2028-12-31T12:00:00Z", "2028-12-31T00:00:00-05:00", 24},
		{"midnight is skipped", "daily", "America/Santiago", "2022-09-11T12:00:00Z", "2022-09-11T01:00:00-03:00", 23},
		{"midnight comes twice", "daily", "America/Havana", "2022-11-06T00:30:00-05:00", "2022-11-06T00:00:00-04:00", 25},
		{"the date goes back", "daily", "America/St_Johns", "2010-11-06T23:30:00-03:30", "2010-11-07T00:00:00-02:30", 25},
		{"a whole day is skipped", "daily", "Pacific/Apia", "2011-12-29T12:00:00-10:00", "2011-12-29T00:00:00-10:00", 24},
		{"cron in its zone", "0 18 * * FRI", "Europe/Berlin", "2027-01-02T00:00:00Z", "2027-01-01T18:00:00+01:00", 7 * 24},
		{"cron with seconds", "30 0 * * * *", "UTC", "2027-01-02T13:00:29Z", "2027-01-02T12:00:30Z", 1},
		{"cron on leap days", "0 0 29 2 *", "UTC", "2027-01-02T00:00:00Z", "2024-02-29T00:00:00Z", 1461 * 24},
		{"cron's time is skipped", "30 2 * * *", "America/New_York", "2027-03-14T12:00:00Z", "2027-03-14T03:00:00-04:00", 23.5},
		{"cron's time comes twice", "30 1 * * *", "America/New_York", "2027-11-07T01:45:00-04:00", "2027-11-07T01:30:00-04:00", 25},
		{"cron's midnight is skipped", "@daily", "America/Santiago", "2022-09-11T12:00:00Z", "2022-09-11T01:00:00-03:00", 23},
	} {
		t.Run(c.name, func(t *testing.T) {
			start, end := scheduleOf(t, c.reset, c.zone).seasonAt(moment(t, c.at))
			assert.Equal(t, moment(t, c.start).Std(), start.Std())
			assert.Equal(t, c.hours, end.Sub(start).Hours())
		})
	}
}

func TestSeasonsCoverAllTimeWithoutGapOrOverlap(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	resets := []string{"daily", "weekly", "monthly", "@hourly", "30 2 * * *", "15 0,1 * * 0", "*/20 * * * *", "0 0 31 * *"}
	from, to := moment(t, "2005-01-01T00:00:00Z"), moment(t, "2045-01-01T00:00:00Z")
	for _, name := range awkwardZones {
		zone, err := time.LoadLocation(name)
		require.NoError(t, err)
		for _, reset := range resets {
			boundaries := scheduleOf(t, reset, name)
			for range 10 {
				at := from + store.Time(random.Int64N(int64(to-from)))
				if _, change := at.Std().In(zone).ZoneBounds(); !change.IsZero() && random.IntN(4) > 0 {
					at = store.Time(change.UnixMilli()).Add(time.Duration(random.Int64N(int64(6*time.Hour))) - 3*time.Hour)
				}
				start, end := boundaries.seasonAt(at)
				nextStart, _ := boundaries.seasonAt(end)
				_, previousEnd := boundaries.seasonAt(start - 1)
				require.True(t, start <= at && at < end && nextStart == end && previousEnd == start,
					"%s in %s at %v: from %v to %v", reset, name, at.Std(), start.Std(), end.Std())
			}
		}
	}
}

func TestEveryLocalDayStartsOneSeason(t *testing.T) {
	for _, name := range awkwardZones {
		zone, err := time.LoadLocation(name)
		require.NoError(t, err)
		for _, reset := range []string{"daily", "30 0 * * *", "30 1 * * *", "30 2 * * *"} {
			next := scheduleOf(t, reset, name)
			at := time.Date(2028, 1, 1, 0, 0, -1, 0, zone)
			for day := 1; day <= 366; day++ {
				at = next(at)
				require.Equal(t, day, at.In(zone).YearDay(), "%s in %s: %v", reset, name, at.In(zone))
			}
		}
	}
}

func TestAScheduleThatCannotWorkIsRefusedWithTheCause(t *testing.T) {
	for _, c := range []struct{ reset, zone, cause string }{
		{"hourly", "UTC", "daily, weekly, monthly or a cron line"},
		{"61 * * * *", "UTC", "above maximum"},
		{"0 0 30 2 *", "UTC", "never comes"},
		{"@every 1h", "UTC", "@every"},
		{"TZ=UTC", "UTC", "set timezone"},
		{"daily", "Mars/Olympus", "IANA"},
		{"daily", "", "IANA"},
		// These mean one thing on one server, and another or nothing on the next.
		{"daily", "Local", "IANA"},
		{"daily", "localtime", "IANA"},
		{"daily", "posixrules", "IANA"},
	} {
		_, err := Settings{Reset: c.reset, Timezone: c.zone}.schedule()
		assert.True(t, refusal.Is(err, refusal.BadMessage), "%v: %v", c, err)
		assert.ErrorContains(t, err, c.cause)
	}
}

func TestTheSeasonThatFollows(t *testing.T) {
	day := func(text string) store.Time { return moment(t, "2027-01-"+text+":00:00Z") }
	for _, c := range []struct {
		name, reset string
		endsAt, now store.Time
		ended, next Season
	}{
		{"on time", "daily", day("02T00"), day("02T00"), Season{7, day("01T00"), day("02T00")}, Season{8, day("02T00"), day("03T00")}},
		{"days late", "daily", day("02T00"), day("05T09"), Season{7, day("01T00"), day("02T00")}, Season{8, day("05T00"), day("06T00")}},
		{"early", "daily", day("02T00"), day("01T09"), Season{7, day("01T00"), day("01T09")}, Season{8, day("01T09"), day("02T00")}},
		{"with no schedule", "", 0, day("05T09"), Season{7, day("01T00"), day("05T09")}, Season{8, day("05T09"), 0}},
	} {
		t.Run(c.name, func(t *testing.T) {
			board := Board{Settings: Settings{Reset: c.reset, Timezone: "UTC"}, Season: 7, StartsAt: day("01T00"), EndsAt: c.endsAt}
			ended, next, err := board.afterSeason(c.now)
			require.NoError(t, err)
			assert.Equal(t, c.ended, ended)
			begun := Season{next.Season, next.StartsAt, next.EndsAt}
			assert.Equal(t, c.next, begun)
		})
	}
}
