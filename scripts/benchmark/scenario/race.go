package scenario

import (
	"slices"
	"time"

	"pulseboard/benchmark/load"
	"pulseboard/benchmark/report"
)

const (
	topRows = 10
	// sampleSize is how many sockets of a crowd have their screens timed.
	sampleSize = 50
)

// race is a crowd's paced clicks, timed on the sampled screens. A few players, the probes,
// start far enough ahead to stay in the top rows, so every click of theirs must reach every screen.
type race struct {
	*crowd
	viewers  []*member
	probes   []int // indexes of players
	lead     int
	schedule load.Schedule
	cores    report.Figure
}

// race has every player click once a period, and checks that each click counted once.
func (c *crowd) race(viewers []*member, period, span time.Duration) *race {
	r := &race{crowd: c, viewers: viewers, probes: spaced(topRows, len(c.players)), lead: int(span/period) + 2}
	for _, probe := range r.probes {
		c.click(c.players[probe], r.lead)
	}
	r.awaitScreens()
	r.cores = report.Cores(c.server.Cost(func() {
		r.schedule = c.play(period, span)
		r.awaitScreens()
	}))
	c.checkCounted()
	return r
}

func (r *race) awaitScreens() {
	for _, viewer := range r.viewers {
		r.awaitScreen(viewer)
	}
}

func (r *race) awaitScreen(viewer *member) {
	r.t.Until("every screen shows the probes' clicks", func() bool {
		shown := scoresIn(viewer.screen.Last("RankUpdate"))
		return !slices.ContainsFunc(r.probes, func(probe int) bool {
			return shown[r.players[probe].id] < r.players[probe].clicks
		})
	})
}

func scoresIn(update load.Arrival) map[string]int {
	scores := map[string]int{}
	for _, row := range update.Get("ranks").Array() {
		scores[row.Get("playerId").String()] = int(row.Get("score").Int())
	}
	return scores
}

// clickToScreen has one delay for each probe's click on each sampled screen.
func (r *race) clickToScreen() (delays []time.Duration) {
	for _, viewer := range r.viewers {
		sightings := make([][]sighting, len(r.probes))
		for _, update := range viewer.screen.All("RankUpdate") {
			shown := scoresIn(update)
			for i, probe := range r.probes {
				sightings[i] = append(sightings[i], sighting{update.At, shown[r.players[probe].id] - r.lead})
			}
		}
		for i, probe := range r.probes {
			delays = append(delays, delaysOf(r.schedule, probe, sightings[i])...)
		}
	}
	return delays
}

// clickToStanding has one delay for each click of a sampled player who is not a probe.
func (r *race) clickToStanding() (delays []time.Duration) {
	for index, player := range r.players {
		if player.screen == nil || slices.Contains(r.probes, index) {
			continue
		}
		r.t.Until("every Standing shows its player's clicks", func() bool {
			return int(player.screen.Last("Standing").Get("score").Int()) == player.clicks
		})
		var sightings []sighting
		for _, standing := range player.screen.All("Standing") {
			sightings = append(sightings, sighting{standing.At, int(standing.Get("score").Int())})
		}
		delays = append(delays, delaysOf(r.schedule, index, sightings)...)
	}
	return delays
}

// sighting is a screen showing the first few turns of one sender.
type sighting struct {
	at    time.Time
	turns int
}

// delaysOf times each of a sender's turns from when it was due to its first sighting,
// so a turn that was merged into a later update counts its whole wait.
func delaysOf(schedule load.Schedule, sender int, sightings []sighting) (delays []time.Duration) {
	for _, seen := range sightings {
		for len(delays) < seen.turns {
			delays = append(delays, seen.at.Sub(schedule.Due(sender+len(delays)*schedule.Senders)))
		}
	}
	return delays
}

func percentile(delays []time.Duration, percent float64) report.Figure {
	return report.Millis(report.Percentile(delays, percent))
}
