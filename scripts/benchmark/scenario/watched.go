package scenario

import (
	"fmt"
	"slices"
	"time"

	"pulseboard/benchmark/load"
	"pulseboard/benchmark/report"
	"pulseboard/benchmark/rig"
	"pulseboard/benchmark/trial"
)

func watchedBoards(t *trial.T, scale Scale) []report.Row {
	const submitsASecond = 500
	return smallAndLarge(t, "watched boards", scale.of(100), scale.of(1000), func(t *trial.T, boards int) []report.Row {
		server := rig.Pulseboard(t)
		path := func(index int) string { return fmt.Sprint("/api/boards/level", index) }
		screens := make([]*load.Recording, boards)
		t.Spread(load.Connections, boards, func(i int) {
			server.Call("PUT", path(i), `{"operator":"sum"}`)
			screens[i] = watchBoard(t, server, fmt.Sprint("level", i))
		})
		submits := requests(boards, func(i int) []byte { return submitTo(path(i), "mia", 1) })

		schedule := load.NewSchedule(boards, time.Duration(boards)*time.Second/submitsASecond, scale.seconds(4))
		cores := report.Cores(server.Cost(func() { load.Pace(t, server.Address, submits, schedule) }))

		var delays []time.Duration
		score := func(update load.Arrival) int { return int(update.Get("ranks.0.score").Int()) }
		for i, screen := range screens {
			sent := (schedule.Turns + boards - 1 - i) / boards
			t.Until("each board's viewer sees every submit", func() bool { return score(screen.Last("RankUpdate")) == sent })
			var sightings []sighting
			for _, update := range screen.All("RankUpdate") {
				sightings = append(sightings, sighting{update.At, score(update)})
			}
			delays = append(delays, delaysOf(schedule, i, sightings)...)
		}
		work := label("%d submits/s, ", submitsASecond)
		return []report.Row{row(work+"submit to screen, p99", percentile(delays, 99)), row(work+"CPU", cores)}
	})
}

// watchBoard records a socket that watches this board alone.
func watchBoard(t *trial.T, server *rig.Server, board string) *load.Recording {
	socket := dial(t, server.SocketURL())
	_, err := socket.Ask(nil, "RankUpdate")
	t.Check(err)
	_, err = socket.Ask(slices.Concat(stopWatching, load.Frame(`{"type":"Subscribe","board":%q}`, board)), "RankUpdate")
	t.Check(err)
	return load.Record(t, socket)
}
