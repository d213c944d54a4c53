package leaderboard

import (
	"sort"
	"strings"
	"time"
	_ "time/tzdata" // a server needs no zone files

	"github.com/robfig/cron/v3"

	"pulseboard/internal/store"
)

// The longest gap that a cron line can have is the eight years between some leap days.
const longestSeason = 9 * 366 * 24 * time.Hour

var cronParser = cron.NewParser(cron.SecondOptional | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor)

// schedule returns the first season boundary after a moment, or the zero time if there is none.
type schedule func(after time.Time) time.Time

func (s Settings) schedule() (schedule, error) {
	zone, err := time.LoadLocation(s.Timezone)
	if err != nil || zone == time.Local || s.Timezone == "" {
		return nil, badSetting("timezone must be an IANA name such as UTC or America/New_York")
	}
	switch s.Reset {
	case "":
		return func(time.Time) time.Time { return time.Time{} }, nil
	case "daily", "weekly", "monthly":
		return func(after time.Time) time.Time { return nextOnCalendar(s.Reset, after.In(zone)) }, nil
	}

	// A zone inside the line would compete with timezone, and @every has no fixed boundaries.
	if strings.Contains(s.Reset, "=") || strings.Contains(s.Reset, "@every") {
		return nil, badSetting("reset takes neither a zone (set timezone) nor @every (write a cron line)")
	}
	line, err := cronParser.Parse(s.Reset)
	if err != nil {
		return nil, badSetting("reset must be daily, weekly, monthly or a cron line: %v", err)
	}
	if line.Next(time.Now()).IsZero() {
		return nil, badSetting("reset names a date that never comes")
	}
	return func(after time.Time) time.Time { return line.Next(after.In(zone)) }, nil
}

// nextOnCalendar is not a cron line, because cron skips a day whose midnight a clock change removes.
func nextOnCalendar(period string, after time.Time) time.Time {
	year, month, day := after.Date()
	switch period {
	case "daily":
		day++
	case "weekly":
		day += 7 - (int(after.Weekday())+6)%7 // weeks begin on Monday
	case "monthly":
		month, day = month+1, 1
	}
	// Noon always exists, and no clock change moves it to another date.
	noon := time.Date(year, month, day, 12, 0, 0, 0, after.Location())
	return earliest(noon.Add(-24*time.Hour), noon, func(t time.Time) bool { return t.Day() == noon.Day() })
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
