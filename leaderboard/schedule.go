package leaderboard

import (
	"cmp"
	"regexp"
	"sort"
	"strings"
	"time"
	_ "time/tzdata" // a server needs no zone files

	"github.com/robfig/cron/v3"

	"pulseboard/internal/store"
)

// The longest gap that a cron line can have is the eight years between some leap days.
const longestSeason = 9 * 366 * 24 * time.Hour

var (
	cronParser    = cron.NewParser(cron.SecondOptional | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor)
	calendarLines = map[string]string{"daily": "0 0 * * *", "weekly": "0 0 * * MON", "monthly": "0 0 1 * *"}
	// A system's zone folder also holds files such as localtime, which the next server may lack. IANA's have a capital.
	zoneName = regexp.MustCompile(`^[A-Z]`)
)

// schedule returns the first season boundary after a moment, or the zero time if there is none.
type schedule func(after time.Time) time.Time

func (s Settings) schedule() (schedule, error) {
	zone, err := time.LoadLocation(s.Timezone)
	if err != nil || zone == time.Local || !zoneName.MatchString(s.Timezone) {
		return nil, badSetting("timezone must be an IANA name such as UTC or America/New_York")
	}
	if s.Reset == "" {
		return func(time.Time) time.Time { return time.Time{} }, nil
	}

	// A zone inside the line would compete with timezone, and @every has no fixed boundaries.
	if strings.Contains(s.Reset, "=") || strings.Contains(s.Reset, "@every") {
		return nil, badSetting("reset takes neither a zone (set timezone) nor @every (write a cron line)")
	}
	line, err := cronParser.Parse(cmp.Or(calendarLines[s.Reset], s.Reset))
	if err != nil {
		return nil, badSetting("reset must be daily, weekly, monthly or a cron line: %v", err)
	}
	if line.Next(time.Now().UTC()).IsZero() {
		return nil, badSetting("reset names a date that never comes")
	}
	return wallClock{zone}.follow(line), nil
}

// wallClock is a zone's clock. Its readings are written as times in UTC, where none is skipped or repeated.
type wallClock struct{ zone *time.Location }

// follow gives each time of a line one boundary. Cron itself drops a time that a clock change skips,
// and fires twice for one that it repeats.
func (c wallClock) follow(line cron.Schedule) schedule {
	return func(after time.Time) time.Time {
		for reading := line.Next(c.reading(after)); !reading.IsZero(); reading = line.Next(reading) {
			if boundary := c.firstReaches(reading); boundary.After(after) {
				return boundary
			}
		}
		return time.Time{}
	}
}

func (c wallClock) offset(at time.Time) time.Duration {
	_, seconds := at.In(c.zone).Zone()
	return time.Duration(seconds) * time.Second
}

func (c wallClock) reading(at time.Time) time.Time { return at.UTC().Add(c.offset(at)) }

// firstReaches returns when the clock first shows a reading, or jumps past it.
func (c wallClock) firstReaches(reading time.Time) time.Time {
	dayBefore, dayAfter := reading.Add(-24*time.Hour), reading.Add(24*time.Hour)
	if unchanged := reading.Add(-c.offset(dayBefore)); c.reading(unchanged).Equal(reading) {
		return unchanged
	}
	return earliest(dayBefore, dayAfter, func(t time.Time) bool { return !c.reading(t).Before(reading) })
}

// seasonAt returns the boundaries around a moment. Without a schedule a season starts then and never ends.
func (s schedule) seasonAt(moment store.Time) (start, end store.Time) {
	now := moment.Std().Truncate(time.Second)
	next := s(now)
	if next.IsZero() {
		return moment, 0
	}
	previous := earliest(now.Add(-longestSeason), now, func(t time.Time) bool { return s(t).Equal(next) })
	return store.Time(previous.UnixMilli()), store.Time(next.UnixMilli())
}

// earliest finds the first whole second from one time to another at which a condition turns true.
func earliest(from, to time.Time, holds func(time.Time) bool) time.Time {
	at := func(seconds int) time.Time { return from.Add(time.Duration(seconds) * time.Second) }
	return at(sort.Search(int(to.Sub(from)/time.Second), func(seconds int) bool { return holds(at(seconds)) }))
}
