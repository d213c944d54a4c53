package scenario

import (
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/tidwall/gjson"

	"pulseboard/benchmark/report"
	"pulseboard/benchmark/rig"
	"pulseboard/benchmark/trial"
)

func phone(t *trial.T, scale Scale) []report.Row {
	measure := func(mode string) []report.Row {
		return trial.Apart(t, func(t *trial.T) (rows []report.Row) {
			c := newCrowd(t, rig.Pulseboard(t))
			c.join(20, 0)
			t.Go(func() { c.playAtRandom(time.Second/5, time.Hour) })

			playMs := fmt.Sprint(scale.seconds(3).Milliseconds())
			browser := exec.CommandContext(t, "node", "scripts/benchmark/phone.mjs", "http://"+c.server.Address, playMs, mode)
			browser.Stderr = os.Stderr
			output, err := browser.Output()
			t.Require(err == nil, "phone.mjs, %s: %v (it needs Chromium, and npm ci in frontend)", mode, err)
			for _, page := range gjson.ParseBytes(output).Array() {
				work := page.Get("name").Str + " game, "
				rows = append(rows,
					row(work+"first paint", report.Figure{Amount: page.Get("firstPaintMs").Num, Unit: " ms"}),
					row(work+"frames", report.Figure{Amount: page.Get("framesPerSecond").Num, Unit: "/s"}))
			}
			return rows
		})
	}
	free := measure("free")
	return beside("Throttled phone: ", measure("throttled"), "unthrottled", free)
}
