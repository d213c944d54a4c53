package scenario

import (
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"pulseboard/benchmark/load"
	"pulseboard/benchmark/report"
	"pulseboard/benchmark/rig"
	"pulseboard/benchmark/trial"
)

func expiry(t *trial.T, scale Scale) []report.Row {
	stayers, ttl := scale.of(100_000), scale.seconds(20)
	server := rig.StartRedis(t).Pulseboard("--ttl", ttl.String())
	beats := heartbeats(t, "", stayers)
	silent := joinLeavers(t, server, scale.of(400), ttl/5)

	// The others' first heartbeats join them before the first deadline, and their next ones go on past the last.
	var delays []time.Duration
	t.Together(func() {
		load.Pace(t, server.Address, beats, load.NewSchedule(stayers, ttl*7/10, ttl*21/20))
	}, func() {
		t.Sleep(time.Until(silent.deadlines[0]))
		count := onlineCount(server)
		t.Require(count >= stayers, "only %d players had joined by the first deadline", count)
		delays = silent.delays()
	})
	requireOnline(t, server, stayers)

	work := label("%d online: ", stayers)
	return []report.Row{
		bounded(work+"deadline to removal, p99", percentile(delays, 99), report.AtMost(150)),
		bounded(work+"removals by notification", byNotification(server), report.AtLeast(99)),
	}
}

func byNotification(server *rig.Server) report.Figure {
	removals := server.Get("/api/status").Get("removals")
	notified := int(removals.Get("notification").Int())
	return report.Percent(notified, notified+int(removals.Get("sweep").Int()))
}

func foreignKeys(t *trial.T, scale Scale) []report.Row {
	keys := scale.of(100_000)
	measure := func(notifications string) (longest, notified report.Figure) {
		t.Check(trial.Run(t, func(t *trial.T) {
			shared := rig.StartRedis(t, "--notify-keyspace-events", notifications)
			_, err := shared.Client.Pipelined(t, func(pipe redis.Pipeliner) error {
				for i := range keys {
					pipe.Set(t, fmt.Sprint("session:", i), "", time.Hour)
				}
				return nil
			})
			t.Check(err)
			server := shared.Pulseboard("--ttl", "2s", "--no-redis-config")
			longest = percentile(joinLeavers(t, server, 50, time.Second).delays(), 100)
			notified = byNotification(server)
		}))
		return longest, notified
	}
	longest, notified := measure("Ex")
	bySweep, _ := measure("")
	work := label("%d foreign TTL keys: ", keys)
	return []report.Row{
		bounded(work+"deadline to removal, longest", longest, report.AtMost(300)),
		bounded(work+"removals by notification", notified, report.AtLeast(99)),
		bounded(work+"deadline to removal without notifications, longest", bySweep, report.AtMost(1000)),
	}
}

func massLapse(t *trial.T, scale Scale) []report.Row {
	const ttl, period = 4 * time.Second, 20 * time.Millisecond
	players := scale.of(10_000)
	server := rig.StartRedis(t).Pulseboard("--ttl", ttl.String())
	joining := load.Burst(t, server.Address, heartbeats(t, "", players))
	lastDeadline := time.Now().Add(ttl)
	requireOnline(t, server, players)

	c := newCrowd(t, server)
	var clicks []time.Duration
	var gone time.Time
	c.join(1, 1)
	t.Together(func() { clicks = c.race(c.players, period, ttl+time.Second).clickToScreen() }, func() {
		t.Sleep(time.Until(lastDeadline) - 100*time.Millisecond)
		t.Until("only the clicking player is online", func() bool { return onlineCount(server) == 1 })
		gone = time.Now()
	})
	work := label("%d players lapse within %s: ", players, report.Millis(joining))
	return []report.Row{
		bounded(work+"last deadline to all gone", report.Millis(gone.Sub(lastDeadline)), report.AtMost(2000)),
		row(work+"another player's click to screen, longest", percentile(clicks, 100)),
	}
}
