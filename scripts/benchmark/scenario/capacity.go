package scenario

import (
	"time"

	"pulseboard/benchmark/report"
	"pulseboard/benchmark/rig"
	"pulseboard/benchmark/trial"
)

func oneCore(t *trial.T, scale Scale) []report.Row {
	players := scale.of(5000)
	server := rig.StartRedisOnOneCore(t).Pulseboard()
	cost := playGame(t, server, players, 2, scale.seconds(10))
	_, serverPeak := server.Memory()
	_, redisPeak := server.Redis.Memory()
	work := label("%d players × 2 clicks/s on one core: ", players)
	return []report.Row{
		row(work+"click to screen, p99", cost.p99),
		row(work+"CPU", cost.cores),
		bounded(work+"peak memory with Redis", report.Megabytes(serverPeak+redisPeak), report.AtMost(512)),
	}
}

// ceiling finds what Redis spends on a click that is merged with no other of its player's.
// More servers take on sockets and pushes, but one game's writes all run on one core of one Redis.
func ceiling(t *trial.T, scale Scale) []report.Row {
	return smallAndLarge(t, "players × 4 clicks/s", scale.of(1000), scale.of(10_000), func(t *trial.T, players int) []report.Row {
		c := newCrowd(t, rig.Pulseboard(t))
		c.greeting = stopWatching
		c.join(players, 0)
		c.watch(1, 0) // With no viewer at all, the server would never read the board.
		redis := c.server.Redis

		before, start := redis.CPU(), time.Now()
		clicks := c.play(time.Second/4, scale.seconds(4)).Turns
		cpu, elapsed := redis.CPU()-before, time.Since(start)
		c.checkCounted()
		return []report.Row{
			row("Redis's CPU", report.Cores(cpu, elapsed)),
			row("clicks for a whole Redis core, extrapolated", report.Rate(clicks, cpu)),
		}
	})
}
