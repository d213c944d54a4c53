package scenario

import (
	"fmt"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/tidwall/gjson"

	"pulseboard/benchmark/load"
	"pulseboard/benchmark/report"
	"pulseboard/benchmark/rig"
	"pulseboard/benchmark/trial"
)

const (
	httpBoardSize = 10_000
	// writerID is the player whose own writes must show in their next read.
	writerID = "writer"
)

func httpSubmit(t *trial.T, scale Scale) []report.Row {
	return besideRedis(t, scale, "HTTP submits", 1.0/4, "ZINCRBY scores 1 __rand_int__", func(b *board, span time.Duration) report.Figure {
		before := b.sum()
		answered, elapsed := load.Saturate(b.t, b.server.Address, requests(variety, b.submitPoint), span)
		added := b.sum() - before
		b.t.Require(added == answered, "%d submits of one point added %d", answered, added)
		return report.Rate(answered, elapsed)
	})
}

func httpTop(t *trial.T, scale Scale) []report.Row {
	return besideRedis(t, scale, "HTTP top-10 reads", 1.0/2, "ZREVRANGE scores 0 9 WITHSCORES", func(b *board, span time.Duration) report.Figure {
		return b.readWhileWriting(b.topTen, read(""), "ranks.0.score", span)
	})
}

func httpAround(t *trial.T, scale Scale) []report.Row {
	// No single command reads around a member. This is the cheaper of the two that it takes.
	return besideRedis(t, scale, "HTTP around-me reads", 1.0/6, "ZREVRANK scores __rand_int__", func(b *board, span time.Duration) report.Figure {
		return b.readWhileWriting(b.aroundMe, around(writerID), "score", span)
	})
}

func (b *board) sum() (sum int) {
	for _, score := range b.server.Scores("scores") {
		sum += score
	}
	return sum
}

// readWhileWriting measures reads while one more client keeps raising the top score,
// and fails if that client's own next read, at the path given, is stale.
func (b *board) readWhileWriting(build func(int) []byte, ownRead []byte, path string, span time.Duration) (rate report.Figure) {
	reads := requests(variety, build)
	b.t.Together(func() { rate = throughput(b.t, b.server, reads, span) }, func() {
		writer := load.Connect(b.t, b.server.Address)
		defer writer.Close()
		for start := time.Now(); time.Since(start) < span; b.t.Sleep(20 * time.Millisecond) {
			written := gjson.GetBytes(writer.Do(submit(writerID, highestSeed)), "score").Int()
			shown := gjson.GetBytes(writer.Do(ownRead), path).Int()
			b.t.Require(shown == written && written > 0, "a read showed %d after its caller wrote %d", shown, written)
		}
	})
	return rate
}

func throughput(t *trial.T, server *rig.Server, requests [][]byte, span time.Duration) report.Figure {
	return report.Rate(load.Saturate(t, server.Address, requests, span))
}

// besideRedis takes turns with the command, run on a sorted set of the same size in a Redis without persistence.
func besideRedis(t *trial.T, scale Scale, work string, goal float64, command string, measure func(*board, time.Duration) report.Figure) []report.Row {
	b := newBoard(t, rig.Pulseboard(t), scale.of(httpBoardSize))
	b.fill()
	bare := rig.StartRedis(t, "--appendonly", "no")
	members := make([]redis.Z, b.size)
	for i := range members {
		members[i] = redis.Z{Member: playerID(i), Score: float64(i)}
	}
	t.Check(bare.Client.ZAdd(t, "scores", members...).Err())

	words := strings.Fields(command)
	product, limit := inTurns(func() report.Figure { return measure(b, scale.seconds(1)) }, func() report.Figure {
		b.server.Redis.Settle()
		return report.Figure{Amount: bare.Benchmark(scale.of(100_000), b.size, words...), Unit: "/s"}
	})
	return []report.Row{versus(work, product, "redis-benchmark "+words[0], limit, report.AtLeast(goal))}
}

func longRows(t *trial.T, scale Scale) []report.Row {
	const size, pageSize = 1000, 100
	measure := func(idLength int, nickname, extra string) []report.Row {
		return trial.Apart(t, func(t *trial.T) []report.Row {
			b := newBoard(t, rig.Pulseboard(t), size)
			submits := requests(size, func(i int) []byte {
				body := fmt.Sprintf(`{"playerId":"%0*d","nickname":%q,"score":%d%s}`, idLength, i, nickname, i+1, extra)
				return load.Request("POST", boardPath+"/scores", rig.AdminKey, body)
			})
			load.Burst(t, b.server.Address, submits)
			b.requireSize()
			pages := requests(size-pageSize, func(i int) []byte { return read("?limit=%d&offset=%d", pageSize, i) })
			return []report.Row{
				row("submits", throughput(t, b.server, submits, scale.seconds(1.5))),
				row(label("pages of %d", pageSize), throughput(t, b.server, pages, scale.seconds(1.5))),
			}
		})
	}
	long := measure(255, strings.Repeat("明😀", 12), `,"metadata":{"replay":"`+strings.Repeat("x", 980)+`"}`)
	return beside("Longest ids and names, 1 KB of metadata: ", long, "short rows", measure(12, "mia", ""))
}
