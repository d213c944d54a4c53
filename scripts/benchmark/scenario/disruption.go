package scenario

import (
	"time"

	"pulseboard/benchmark/load"
	"pulseboard/benchmark/report"
	"pulseboard/benchmark/rig"
	"pulseboard/benchmark/trial"
)

func stalledViewer(t *trial.T, _ Scale) []report.Row {
	// At any scale, it takes this much to fill the kernel's buffers.
	const period, span = 20 * time.Millisecond, 4 * time.Second
	measure := func(stalls bool) []report.Row {
		return trial.Apart(t, func(t *trial.T) []report.Row {
			c := newCrowd(t, rig.Pulseboard(t))
			c.join(topRows, 0)
			last := &member{Socket: dial(t, c.server.SocketURL())}
			if !stalls {
				last.screen = load.Record(t, last.Socket)
			}
			r := c.race(c.watch(sampleSize-1, sampleSize-1), period, span)
			if stalls {
				last.screen = load.Record(t, last.Socket)
				r.awaitScreen(last)
				got, others := len(last.screen.All("RankUpdate")), len(r.viewers[0].screen.All("RankUpdate"))
				t.Require(got < others, "the stalled viewer never fell behind: it got %d updates of %d", got, others)
			}
			return []report.Row{row("the others' click to screen, p99", percentile(r.clickToScreen(), 99))}
		})
	}
	return beside(label("One of %d viewers stops reading: ", sampleSize), measure(true), "all read", measure(false))
}

func reconnects(t *trial.T, scale Scale) []report.Row {
	return smallAndLarge(t, "players reconnect", scale.of(1000), scale.of(10_000), func(t *trial.T, players int) []report.Row {
		server := rig.Pulseboard(t)
		greetings := requests(players, func(i int) []byte { return load.Frame(`{"type":"NewUser","token":%q}`, rig.Token(t, playerID(i))) })
		loginTimes := make([]string, players)
		connectAll := func(t *trial.T) []report.Row {
			c := newCrowd(t, server)
			cpu, elapsed := server.Cost(func() {
				c.connect(players, 0, func(i int, m *member) {
					welcome, err := m.Ask(greetings[i], "Welcome")
					t.Check(err)
					loginTime := welcome.Get("loginTime").Str
					t.Require(loginTimes[i] == "" || loginTimes[i] == loginTime, "a player lost their session in the restart")
					loginTimes[i] = loginTime
				})
			})
			return []report.Row{row("all are back", report.Millis(elapsed)), row("CPU each", report.MicrosEach(cpu, players))}
		}
		trial.Apart(t, connectAll)
		server.Stop()
		server.Start()
		return trial.Apart(t, connectAll)
	})
}
