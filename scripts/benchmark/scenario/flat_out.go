package scenario

import (
	"time"

	"pulseboard/benchmark/report"
	"pulseboard/benchmark/rig"
	"pulseboard/benchmark/trial"
)

// clicksPerWrite keeps the generator's system calls from being the limit.
const clicksPerWrite = 64

func flatOut(t *trial.T, scale Scale) []report.Row {
	sockets, span := scale.of(200), scale.seconds(4)
	product, polling := besidePolling(t, func(t *trial.T, server *rig.Server) report.Figure {
		c := newCrowd(t, server)
		c.join(sockets, 0)
		// Sending for a fixed time would leave a slow server minutes of clicks in the kernel's
		// buffers. So the amount is fixed instead, and grows until storing it takes long enough.
		for writes := 1; ; {
			elapsed := c.flood(writes)
			if elapsed > span*3/4 {
				c.checkCounted()
				return report.Rate(sockets*writes*clicksPerWrite, elapsed)
			}
			writes = min(20*writes, 1+writes*int(span.Microseconds())/int(elapsed.Microseconds()))
		}
	})
	return []report.Row{versus(label("%d sockets flat out: clicks stored", sockets), product, "polling", polling, report.AtLeast(20))}
}

// flood sends as fast as the sockets take it, and returns the time until the last click was stored.
func (c *crowd) flood(writes int) time.Duration {
	start := time.Now()
	for range writes {
		for _, player := range c.players {
			c.click(player, clicksPerWrite)
		}
	}
	c.awaitStored("live")
	return time.Since(start)
}
