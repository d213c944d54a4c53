// Package scenario holds the measurements. docs/benchmarks.md gives the method of each.
package scenario

import (
	"fmt"
	"slices"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"pulseboard/benchmark/report"
	"pulseboard/benchmark/trial"
)

// Scenario is one measurement, which gives one or more rows of the table.
type Scenario struct {
	Set, Name, About string
	Measure          func(*trial.T, Scale) []report.Row
}

// All lists the scenarios in the order of the table.
var All = []Scenario{
	{"goals", "flat-out", "200 sockets clicking flat out, beside polling", flatOut},
	{"goals", "screen", "click to screen with 50 viewers, beside polling", clickToScreen},
	{"goals", "players-1k", "1,000 players at 5 clicks a second, beside polling", thousandPlayers},
	{"goals", "players-10k", "10,000 players at 2 clicks a second, beside polling", tenThousandPlayers},
	{"goals", "viewers", "memory and CPU for 10,000 viewers, beside centrifuge", viewers},
	{"goals", "sdk-bytes", "bytes of short updates, beside whole ones", sdkBytes},
	{"goals", "http-submit", "submits, beside redis-benchmark", httpSubmit},
	{"goals", "http-top", "top-10 reads, beside redis-benchmark", httpTop},
	{"goals", "http-around", "around-me reads, beside redis-benchmark", httpAround},
	{"goals", "expiry", "deadline to removal with 100,000 online", expiry},
	{"goals", "idle", "CPU for 1,000 players who only send heartbeats, beside polling", idle},

	{"wide", "big-board", "submit and each read on 1,000 and 1,000,000 rows", bigBoard},
	{"wide", "retire", "erase a player, end a season and delete a board of 1,000,000 rows", retire},
	{"wide", "transfer", "import, export and start-up with 1,000,000 rows", transfer},
	{"wide", "long-rows", "long ids, names and metadata", longRows},
	{"wide", "search", "the admin's search of 1,000,000 rows", search},
	{"wide", "tokens", "reads and submits that carry a player's token", withTokens},
	{"wide", "joins", "joins in a burst", joins},
	{"wide", "reconnects", "every player reconnects after a restart", reconnects},
	{"wide", "stalled", "one of 50 viewers stops reading", stalledViewer},
	{"wide", "online", "HTTP heartbeats, the online list and its count, with 100 and 100,000 online", online},
	{"wide", "watched", "1,000 watched boards", watchedBoards},
	{"wide", "standing", "Standing for 10,000 players", standing},
	{"wide", "runs", "run checks", runChecks},
	{"wide", "webhooks", "webhook deliveries", webhooks},
	{"wide", "foreign-keys", "deadline to removal among 100,000 foreign TTL keys, and without notifications", foreignKeys},
	{"wide", "mass-lapse", "10,000 players lapse together", massLapse},
	{"wide", "one-core", "5,000 players on one core", oneCore},
	{"wide", "ceiling", "the clicks that one game takes on one Redis", ceiling},
	{"wide", "phone", "first paint and frame rate on a throttled phone", phone},
}

// Find returns the scenarios that the names of scenarios or of sets stand for.
func Find(names []string) (found []Scenario, err error) {
	for _, name := range names {
		matches := slices.DeleteFunc(slices.Clone(All), func(s Scenario) bool { return s.Name != name && s.Set != name })
		if len(matches) == 0 {
			return nil, fmt.Errorf("no scenario is named %q: -list names them", name)
		}
		found = append(found, matches...)
	}
	return found, nil
}

// Scale divides sizes and times. Full is the benchmark; Smoke only shows that a scenario works.
type Scale struct{ size, time int }

// The two scales.
var (
	Full  = Scale{1, 1}
	Smoke = Scale{20, 4}
)

func (s Scale) of(size int) int { return size / s.size }

func (s Scale) seconds(n float64) time.Duration {
	return time.Duration(n*float64(time.Second)) / time.Duration(s.time)
}

// label formats with thousands separators.
var label = message.NewPrinter(language.English).Sprintf
