package scenario

import (
	"fmt"
	"time"

	"github.com/tidwall/gjson"

	"pulseboard/benchmark/load"
	"pulseboard/benchmark/report"
	"pulseboard/benchmark/rig"
	"pulseboard/benchmark/trial"
)

// runTime is within the first stage, and long enough for an item to appear.
const runTime = 2 * time.Second

func runChecks(t *trial.T, scale Scale) []report.Row {
	return smallAndLarge(t, "runs", scale.of(200), scale.of(2000), func(t *trial.T, runs int) []report.Row {
		server := rig.Pulseboard(t)
		sockets, replies := make([]*load.Socket, runs), make([]gjson.Result, runs)
		t.Spread(dialers, runs, func(i int) {
			sockets[i] = dial(t, server.SocketURL())
			joinAsGuest(t, sockets[i], i, stopWatching)
		})
		askAll := func(work string, message func(i int) []byte, reply string) []report.Row {
			frames := requests(runs, message)
			cpu, elapsed := server.Cost(func() {
				t.Spread(runs, runs, func(i int) {
					var err error
					replies[i], err = sockets[i].Ask(frames[i], reply)
					t.Check(err)
				})
			})
			return []report.Row{row(work, report.Rate(runs, elapsed)), row(work+", CPU each", report.MicrosEach(cpu, runs))}
		}

		starts := askAll("starts", func(int) []byte { return load.Frame(`{"type":"GameStart"}`) }, "GameStarted")
		t.Sleep(runTime)
		checks := askAll("checks", func(i int) []byte { return honestEnd(replies[i]) }, "GameResult")
		stored := len(server.Scores("runner"))
		t.Require(stored == runs, "%d of %d runs are on the board", stored, runs)
		return append(starts, checks...)
	})
}

// honestEnd claims runTime of a course, with every item that had appeared by then.
func honestEnd(course gjson.Result) []byte {
	elapsedMs := runTime.Milliseconds()
	appeared := fmt.Sprintf("items.#(atMs<=%d)#", elapsedMs)
	score := course.Get("stages.0.perSecond").Int() * elapsedMs / 1000
	for _, points := range course.Get(appeared + ".score").Array() {
		score += points.Int()
	}
	return load.Frame(`{"type":"GameEnd","run":%s,"elapsedMs":%d,"items":%s,"score":%d}`,
		course.Get("run").Raw, elapsedMs, course.Get(appeared+".id").Raw, score)
}
