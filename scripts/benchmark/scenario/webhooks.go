package scenario

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync"

	"pulseboard/benchmark/load"
	"pulseboard/benchmark/report"
	"pulseboard/benchmark/rig"
	"pulseboard/benchmark/trial"
)

func webhooks(t *trial.T, scale Scale) []report.Row {
	return smallAndLarge(t, "webhooks", scale.of(1000), scale.of(10_000), func(t *trial.T, events int) []report.Row {
		var mu sync.Mutex
		delivered := map[string]bool{}
		receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			mu.Lock()
			defer mu.Unlock()
			delivered[r.Header.Get("webhook-id")] = true
		}))
		t.Cleanup(receiver.Close)
		server := rig.StartRedis(t).Pulseboard("--ttl", "5m", "--webhook-url", receiver.URL)
		joins := heartbeats(t, "", events)

		cpu, elapsed := server.Cost(func() {
			load.Burst(t, server.Address, joins)
			t.Until("every join is delivered", func() bool {
				mu.Lock()
				defer mu.Unlock()
				return len(delivered) == events
			})
		})
		return []report.Row{
			row("joins delivered", report.Rate(events, elapsed)),
			row("CPU each, with its join", report.MicrosEach(cpu, events)),
		}
	})
}
