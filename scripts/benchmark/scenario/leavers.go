package scenario

import (
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"pulseboard/benchmark/load"
	"pulseboard/benchmark/rig"
	"pulseboard/benchmark/trial"
)

const leaverPrefix = "leaver"

// leavers are players who join first and then stay silent. All scores are 0, so the live board
// ranks by arrival, and its top rows are always the next to go: a viewer sees each one leave.
type leavers struct {
	t         *trial.T
	screen    *load.Recording
	order     map[string]int
	deadlines []time.Time
}

// joinLeavers joins them one after another, evenly over span.
func joinLeavers(t *trial.T, server *rig.Server, count int, span time.Duration) *leavers {
	l := &leavers{t: t, order: map[string]int{}}
	beats := heartbeats(t, leaverPrefix, count)
	client := load.Connect(t, server.Address)
	defer client.Close()
	load.NewSchedule(count, span, span).Follow(t, func(turn int) {
		l.order[leaverPrefix+playerID(turn)] = turn
		l.deadlines = append(l.deadlines, gjson.GetBytes(client.Do(beats[turn]), "expiresAt").Time())
	})
	l.screen = load.Record(t, dial(t, server.SocketURL()))
	t.Until("the viewer sees the leavers", func() bool { return len(l.listed(l.screen.Last("RankUpdate"))) > 0 })
	return l
}

// listed returns the order of arrival of the leavers in an update.
func (l *leavers) listed(update load.Arrival) (listed []int) {
	for id := range scoresIn(update) {
		if order, isLeaver := l.order[id]; isLeaver {
			listed = append(listed, order)
		}
	}
	return listed
}

// delays waits until all have gone, and returns the time from each deadline to the
// update that showed the removal. A removal before its deadline fails the trial.
func (l *leavers) delays() []time.Duration {
	l.t.Until("the silent players are removed", func() bool { return len(l.listed(l.screen.Last("RankUpdate"))) == 0 })
	updates := l.screen.All("RankUpdate")
	tops := make([][]int, len(updates))
	for i, update := range updates {
		tops[i] = l.listed(update)
	}

	delays := make([]time.Duration, len(l.deadlines))
	for leaver, deadline := range l.deadlines {
		first := slices.IndexFunc(tops, func(top []int) bool { return showsGone(top, leaver) })
		delays[leaver] = updates[first].At.Sub(deadline)
		l.t.Require(delays[leaver] >= 0, "a player was removed %s before their deadline", -delays[leaver])
	}
	return delays
}

// showsGone reports whether the top rows lack a leaver who would be among them if still online.
func showsGone(top []int, leaver int) bool {
	return !slices.Contains(top, leaver) && (len(top) < topRows || slices.Max(top) > leaver)
}
