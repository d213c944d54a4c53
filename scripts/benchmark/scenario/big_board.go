package scenario

import (
	"fmt"
	"path/filepath"
	"time"

	"pulseboard/benchmark/report"
	"pulseboard/benchmark/rig"
	"pulseboard/benchmark/trial"
)

// roomyRedis has the memory of a machine that would hold a million rows.
func roomyRedis(t *trial.T) *rig.Redis { return rig.StartRedis(t, "--maxmemory", "4gb") }

// loadedBoard is a board of imported rows, on a Redis that has finished with the import.
func loadedBoard(t *trial.T, size int) *board {
	b := newBoard(t, roomyRedis(t).Pulseboard(), size)
	b.fillFromCSV()
	b.server.Redis.Settle()
	return b
}

func bigBoard(t *trial.T, scale Scale) []report.Row {
	large, small := loadedBoard(t, scale.of(1_000_000)), loadedBoard(t, 1000)
	measure := func(work string, build func(*board, int) []byte) report.Row {
		on := func(b *board) func() report.Figure {
			// Each turn has new requests, or the large board's would find their rows in the processor's cache.
			return func() report.Figure {
				defer b.server.Redis.Settle()
				return throughput(t, b.server, requests(variety, func(i int) []byte { return build(b, i) }), scale.seconds(0.4))
			}
		}
		product, baseline := inTurns(on(large), on(small))
		return versus(label("%d rows: %s", large.size, work), product, label("%d rows", small.size), baseline, report.AtLeast(1.0/2))
	}
	return []report.Row{
		measure("top-10 reads", (*board).topTen),
		measure("deep pages", (*board).deepPage),
		measure("own-rank reads", (*board).ownRank),
		measure("around-me reads", (*board).aroundMe),
		measure("lists of 50 friends", (*board).friends),
		measure("submits", (*board).submitPoint),
	}
}

func search(t *trial.T, scale Scale) []report.Row {
	return smallAndLarge(t, "rows", scale.of(100_000), scale.of(1_000_000), func(t *trial.T, size int) []report.Row {
		b := loadedBoard(t, size)
		measure := func(work, filter string, want int) report.Row {
			start := time.Now()
			matched := int(b.server.Get("%s/players?%s", boardPath, filter).Get("matched").Int())
			t.Require(matched == want, "the search for %s matched %d rows, not %d", filter, matched, want)
			return row(work, report.Rate(size, time.Since(start)))
		}
		return []report.Row{
			measure("rows searched for one name", fmt.Sprint("nickname=PLAYER", size-1), 1),
			measure("rows searched, all matching", "minScore=0", size),
		}
	})
}

func retire(t *trial.T, scale Scale) []report.Row {
	return smallAndLarge(t, "rows", 1000, scale.of(1_000_000), func(t *trial.T, size int) (rows []report.Row) {
		b := loadedBoard(t, size)
		redis := b.server.Redis
		measure := func(work, method, path string) {
			var reply time.Duration
			stall := redis.LongestStall(func() { _, reply = b.server.Cost(func() { b.server.Call(method, path, "") }) })
			rows = append(rows, row(work, report.Millis(reply)), row(work+", longest Redis stall", report.Millis(stall)))
		}

		measure("erase a player", "DELETE", "/api/players/"+b.anyone())
		t.Require(b.total() == size-1, "the erased player's row is still there")
		measure("end the season", "POST", boardPath+"/reset")
		archived := int(b.server.Get(boardPath + "?season=1").Get("total").Int())
		t.Require(b.total() == 0 && archived == size-1, "the season that ended has %d of %d rows", archived, size-1)
		measure("delete the board", "DELETE", boardPath)
		return rows
	})
}

func transfer(t *trial.T, scale Scale) []report.Row {
	return smallAndLarge(t, "rows", scale.of(100_000), scale.of(1_000_000), func(t *trial.T, size int) []report.Row {
		b := newBoard(t, roomyRedis(t).Pulseboard(), size)
		source, empty := b.server.Redis, b.server.Redis.UsedMemory()
		dir := t.Dir()
		rows := []report.Row{
			row("CSV import", report.Rate(size, b.fillFromCSV())),
			row("Redis memory a row", report.KilobytesEach(source.UsedMemory()-empty, size)),
			row("CSV export", report.Rate(size, source.Command("export", filepath.Join(dir, "board.csv"), "--board", "scores"))),
			row("game export", report.Rate(size, source.Command("export", filepath.Join(dir, "game")))),
		}
		b.server.Stop()
		source.Stop()

		copied := roomyRedis(t)
		rows = append(rows, row("game import", report.Rate(size, copied.Command("import", filepath.Join(dir, "game")))))
		copied.Settle()
		copied.Stop()
		start := time.Now()
		copied.Start()
		loaded := time.Now()
		b.server = copied.Pulseboard()
		rows = append(rows, row("Redis's start-up", report.Millis(loaded.Sub(start))), row("the server's start-up", report.Millis(time.Since(loaded))))
		b.requireSize()
		return rows
	})
}
