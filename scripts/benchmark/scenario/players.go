package scenario

import (
	"time"

	"pulseboard/benchmark/load"
	"pulseboard/benchmark/report"
	"pulseboard/benchmark/rig"
	"pulseboard/benchmark/trial"
)

func clickToScreen(t *trial.T, scale Scale) []report.Row {
	// The period is no fraction of polling's 200 ms, so clicks fall on every phase of it.
	const period = 97 * time.Millisecond
	product, polling := besidePolling(t, func(t *trial.T, server *rig.Server) report.Figure {
		c := newCrowd(t, server)
		c.join(1, 0)
		return percentile(c.race(c.watch(sampleSize, sampleSize), period, scale.seconds(6.5)).clickToScreen(), 50)
	})
	work := label("%d viewers: click to screen, median", sampleSize)
	return []report.Row{versus(work, product, "polling", polling, report.AtMost(1.0/25))}
}

// game is what a race among players cost.
type game struct{ p99, cores, memoryEach report.Figure }

func playGame(t *trial.T, server *rig.Server, players, clicksASecond int, span time.Duration) game {
	before, _ := server.Memory()
	r := raceAmong(t, server, players, clicksASecond, span)
	after, _ := server.Memory()
	return game{percentile(r.clickToScreen(), 99), r.cores, report.KilobytesEach(after-before, players)}
}

func raceAmong(t *trial.T, server *rig.Server, players, clicksASecond int, span time.Duration) *race {
	c := newCrowd(t, server)
	return c.race(sampled(c.join(players, sampleSize)), time.Second/time.Duration(clicksASecond), span)
}

func thousandPlayers(t *trial.T, scale Scale) []report.Row {
	players := scale.of(1000)
	product, polling := besidePolling(t, func(t *trial.T, server *rig.Server) game {
		return playGame(t, server, players, 5, scale.seconds(10))
	})
	work := label("%d players × 5 clicks/s: ", players)
	return []report.Row{
		versus(work+"click to screen, p99", product.p99, "polling", polling.p99, report.AtMost(1.0/8)),
		versus(work+"CPU", product.cores, "polling", polling.cores, report.AtMost(1.0/2)),
		bounded(work+"click to screen, p99", product.p99, report.AtMost(100)),
		bounded(work+"memory a socket", product.memoryEach, report.AtMost(25)),
	}
}

func tenThousandPlayers(t *trial.T, scale Scale) []report.Row {
	players := scale.of(10_000)
	product, polling := besidePolling(t, func(t *trial.T, server *rig.Server) game {
		return playGame(t, server, players, 2, scale.seconds(10))
	})
	work := label("%d players × 2 clicks/s: click to screen, p99", players)
	return []report.Row{versus(work, product.p99, "polling", polling.p99, report.AtMost(1.0/10))}
}

func idle(t *trial.T, scale Scale) []report.Row {
	const period = 5 * time.Second // A quarter of the TTL, which is how often Ping asks for one.
	players := scale.of(1000)
	product, polling := besidePolling(t, func(t *trial.T, server *rig.Server) report.Figure {
		joined := newCrowd(t, server).join(players, 0)
		t.Sleep(scale.seconds(1)) // The joins' own pushes are not part of it.
		cores := report.Cores(server.Cost(func() {
			load.NewSchedule(players, period, scale.seconds(10)).Follow(t, func(turn int) {
				t.Check(joined[turn%players].Send(load.Heartbeat))
			})
		}))
		stayed := len(server.Scores("live"))
		t.Require(stayed == players, "%d of %d players stayed online", stayed, players)
		return cores
	})
	return []report.Row{versus(label("%d players sending only heartbeats: CPU", players), product, "polling", polling, report.AtMost(1.0/5))}
}

func standing(t *trial.T, scale Scale) []report.Row {
	return smallAndLarge(t, "players × 1 click/s", scale.of(1000), scale.of(10_000), func(t *trial.T, players int) []report.Row {
		r := raceAmong(t, rig.Pulseboard(t), players, 1, scale.seconds(5))
		return []report.Row{row("click to own Standing, p99", percentile(r.clickToStanding(), 99)), row("CPU", r.cores)}
	})
}

func joins(t *trial.T, scale Scale) []report.Row {
	return smallAndLarge(t, "joins in a burst", scale.of(1000), scale.of(10_000), func(t *trial.T, players int) []report.Row {
		server := rig.Pulseboard(t)
		cpu, elapsed := server.Cost(func() { newCrowd(t, server).join(players, 0) })
		requireOnline(t, server, players)
		return []report.Row{row("welcomed", report.Rate(players, elapsed)), row("CPU each", report.MicrosEach(cpu, players))}
	})
}
