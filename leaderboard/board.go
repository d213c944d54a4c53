package leaderboard

import (
	"regexp"
	"slices"
	"strings"

	"pulseboard/internal/refusal"
	"pulseboard/internal/store"
)

const (
	// LiveBoard ranks who is online. Every game has it, and every new socket watches it.
	LiveBoard = "live"
	// MaxScore is the largest integer that JavaScript, Lua and a sorted set all hold exactly.
	MaxScore = 1<<53 - 1

	defaultKeep = 30
	maxKeep     = 1000
)

var (
	namePattern = regexp.MustCompile(`^[A-Za-z0-9_-][A-Za-z0-9_.-]{0,63}$`)

	errNoBoard  = refusal.New(refusal.NotFound, "there is no such board")
	errNoSeason = refusal.New(refusal.NotFound, "the board has no such season, or no longer keeps it")
)

// Settings are what an admin chooses about a board.
type Settings struct {
	Operator string `json:"operator"`
	Order    string `json:"order"`
	Source   string `json:"source"`
	Live     bool   `json:"live"`
	Reset    string `json:"reset"`
	Timezone string `json:"timezone"`
	Keep     int64  `json:"keep"`
	// Min and Max bound each submitted score, not a sum's total.
	Min *int64 `json:"min"`
	Max *int64 `json:"max"`
}

// Board is a definition with its current season, as stored and as the API shows it.
type Board struct {
	Name string `json:"name"`
	Settings
	Season   int64      `json:"season"`
	StartsAt store.Time `json:"startsAt"`
	EndsAt   store.Time `json:"endsAt"`
}

// DefaultSettings are those of a board made with an empty definition.
func DefaultSettings() Settings {
	return Settings{Operator: "best", Order: "desc", Source: "backend", Timezone: "UTC", Keep: defaultKeep}
}

func defaultBoards(demo bool) []Board {
	board := func(name, source, operator string) Board {
		settings := DefaultSettings()
		settings.Source, settings.Operator = source, operator
		return Board{Name: name, Settings: settings, Season: 1}
	}
	live, daily := board(LiveBoard, "clicks", "sum"), board("daily", "clicks", "sum")
	live.Live, daily.Reset = true, "daily"
	if !demo {
		return []Board{live}
	}
	return []Board{live, board("alltime", "clicks", "sum"), daily, board("runner", "runs", "best")}
}

// CheckName refuses a name that could not be a board's.
func CheckName(name string) error {
	if !namePattern.MatchString(name) {
		return badSetting("a board's name is 1 to 64 letters, digits, dashes, underscores or dots, and does not start with a dot")
	}
	return nil
}

// Check refuses settings that make no sense, naming the field.
func (s Settings) Check() error {
	for _, choice := range []struct {
		field, value string
		allowed      []string
	}{
		{"operator", s.Operator, []string{"sum", "best", "last"}},
		{"order", s.Order, []string{"desc", "asc"}},
		{"source", s.Source, []string{"backend", "players", "clicks", "runs"}},
	} {
		if !slices.Contains(choice.allowed, choice.value) {
			return badSetting("%s must be one of %s", choice.field, strings.Join(choice.allowed, ", "))
		}
	}
	switch {
	case s.Source == "clicks" && s.Operator != "sum":
		return badSetting("operator must be sum on a board whose source is clicks")
	case s.isFed() && (s.Min != nil || s.Max != nil):
		return badSetting("min and max bound submitted scores, so they do not apply when the source is %s", s.Source)
	case s.Keep < 0 || s.Keep > maxKeep:
		return badSetting("keep must be from 0 to %d", maxKeep)
	case isBeyondScores(s.Min) || isBeyondScores(s.Max):
		return badSetting("min and max must be within ±%d", MaxScore)
	case s.Min != nil && s.Max != nil && *s.Min > *s.Max:
		return badSetting("min is greater than max")
	}
	_, err := s.schedule()
	return err
}

// isFed reports whether the server itself puts the scores on the board.
func (s Settings) isFed() bool { return s.Source == "clicks" || s.Source == "runs" }

// reinterpretedBy names a field whose change would give stored scores another meaning, or returns "".
func (s Settings) reinterpretedBy(next Settings) string {
	switch {
	case s.Operator != next.Operator:
		return "operator"
	case s.Order != next.Order:
		return "order"
	case s.Live != next.Live:
		return "live"
	case s.Source != next.Source && (s.isFed() || next.isFed()):
		return "source"
	}
	return ""
}

func isBeyondScores(bound *int64) bool {
	return bound != nil && (*bound > MaxScore || *bound < -MaxScore)
}

func badSetting(format string, args ...any) error {
	return refusal.New(refusal.BadMessage, format, args...)
}
