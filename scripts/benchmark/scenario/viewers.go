package scenario

import (
	"strings"
	"time"

	"pulseboard/benchmark/baseline"
	"pulseboard/benchmark/load"
	"pulseboard/benchmark/report"
	"pulseboard/benchmark/rig"
	"pulseboard/benchmark/trial"
)

// broadcastEvery is slow enough that either server can send every update to every viewer.
const broadcastEvery = 400 * time.Millisecond

// broadcast is what a server spent on an audience.
type broadcast struct {
	memoryEach, cpuEach report.Figure
	frameSize           int
}

func viewers(t *trial.T, scale Scale) []report.Row {
	audience, span := scale.of(10_000), scale.seconds(8)
	product := trial.Apart(t, func(t *trial.T) broadcast { return pulseboardBroadcast(t, audience, span) })
	rival := trial.Apart(t, func(t *trial.T) broadcast { return centrifugeBroadcast(t, audience, span, product.frameSize) })
	t.Require(rival.frameSize == product.frameSize, "centrifuge's frames had %d bytes, not %d", rival.frameSize, product.frameSize)
	work := label("%d viewers: ", audience)
	return []report.Row{
		versus(work+"memory each", product.memoryEach, "centrifuge", rival.memoryEach, report.AtMost(1.0/3)),
		versus(work+label("CPU a frame of %d bytes", product.frameSize), product.cpuEach, "centrifuge", rival.cpuEach, report.AtMost(0.8)),
	}
}

func pulseboardBroadcast(t *trial.T, audience int, span time.Duration) broadcast {
	server := rig.Pulseboard(t)
	players, watchers := newCrowd(t, server), newCrowd(t, server)
	players.greeting = stopWatching
	players.join(topRows, 0)
	result := watchers.measureBroadcast(span,
		func() []*member { return watchers.watch(audience, 0) },
		func(turn int) { players.click(players.players[turn%topRows], 1) })
	players.checkCounted()
	return result
}

func centrifugeBroadcast(t *trial.T, audience int, span time.Duration, frameSize int) broadcast {
	c := newCrowd(t, rig.Centrifuge(t))
	data := `"` + strings.Repeat("x", frameSize-len(baseline.CentrifugeEnvelope)-len(`""`)) + `"`
	connect := func(_ int, m *member) {
		t.Check(m.Send(load.Frame(`{"id":1,"connect":{}}`)))
		_, err := m.Next()
		t.Check(err)
	}
	return c.measureBroadcast(span,
		func() []*member { return c.connect(audience, 0, connect) },
		func(int) { c.server.Call("POST", "/publish", data) })
}

// measureBroadcast connects an audience, and then causes updates for span.
func (c *crowd) measureBroadcast(span time.Duration, connect func() []*member, update func(turn int)) broadcast {
	empty, _ := c.server.Memory()
	audience := len(connect())
	framesBefore, bytesBefore := c.awaitQuiet()
	var frames, bytes int
	cpu, _ := c.server.Cost(func() {
		load.NewSchedule(1, broadcastEvery, span).Follow(c.t, update)
		frames, bytes = c.awaitQuiet()
	})
	full, _ := c.server.Memory()
	frames, bytes = frames-framesBefore, bytes-bytesBefore
	c.t.Require(frames > 0, "the viewers received nothing")
	return broadcast{report.KilobytesEach(full-empty, audience), report.MicrosEach(cpu, frames), bytes / frames}
}

// awaitQuiet waits until frames stop arriving, and returns the totals.
func (c *crowd) awaitQuiet() (frames, bytes int) {
	c.t.Until("the server has sent everything", func() bool {
		before, _ := c.drain.Received()
		c.t.Sleep(broadcastEvery)
		frames, bytes = c.drain.Received()
		return frames == before
	})
	return frames, bytes
}

func sdkBytes(t *trial.T, scale Scale) []report.Row {
	c := newCrowd(t, rig.Pulseboard(t))
	players := c.join(scale.of(1000), 0)
	whole := load.Record(t, dial(t, c.server.SocketURL()))
	short := load.Record(t, dial(t, c.server.SocketURL()+"?updates=changes"))

	c.playAtRandom(time.Second/5, scale.seconds(8))
	c.checkCounted()
	c.awaitQuiet()

	received := func(screen *load.Recording) report.Figure {
		bytes := 0
		for _, update := range screen.All("RankUpdate") {
			bytes += update.Bytes
		}
		return report.KilobytesEach(bytes, 1)
	}
	lastAt := func(screen *load.Recording) time.Time { return screen.Last("RankUpdate").Get("at").Time() }
	t.Require(lastAt(whole).Sub(lastAt(short)) < time.Second, "the SDK viewer's updates stopped early")
	work := label("%d players × 5 clicks/s: bytes to an SDK viewer", len(players))
	return []report.Row{versus(work, received(short), "whole updates", received(whole), report.AtMost(1.0/4))}
}
