package scenario

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"pulseboard/benchmark/load"
	"pulseboard/benchmark/rig"
	"pulseboard/benchmark/trial"
)

const (
	boardPath = "/api/boards/scores"
	// variety is how many different requests a throughput run goes round.
	variety = 20_000
	// highestSeed is above every score that a board starts with.
	highestSeed = 1_000_000
	aroundRows  = 5
)

// board is a lasting sum board with players 0 to size-1, and builds requests about random ones of them.
type board struct {
	t      *trial.T
	server *rig.Server
	size   int
	random *rand.Rand
}

func newBoard(t *trial.T, server *rig.Server, size int) *board {
	server.Call("PUT", boardPath, `{"operator":"sum"}`)
	return &board{t, server, size, rand.New(rand.NewPCG(1, 2))}
}

// playerID has the form of redis-benchmark's __rand_int__.
func playerID(index int) string { return fmt.Sprintf("%012d", index) }

func (b *board) anyone() string { return playerID(b.random.IntN(b.size)) }

// fill gives every player a score, over HTTP.
func (b *board) fill() {
	load.Burst(b.t, b.server.Address, requests(b.size, func(i int) []byte { return submit(playerID(i), b.random.IntN(highestSeed)) }))
	b.requireSize()
}

// fillFromCSV gives every player a score through the import command, and returns how long that took.
func (b *board) fillFromCSV() time.Duration {
	rows := bytes.NewBufferString("playerId,nickname,score\n")
	for i := range b.size {
		fmt.Fprintf(rows, "%s,player%d,%d\n", playerID(i), i, b.random.IntN(highestSeed))
	}
	file := filepath.Join(b.t.Dir(), "scores.csv")
	b.t.Check(os.WriteFile(file, rows.Bytes(), 0o600))
	elapsed := b.server.Redis.Command("import", file, "--board", "scores")
	b.requireSize()
	return elapsed
}

func (b *board) total() int { return int(b.server.Get(boardPath).Get("total").Int()) }

func (b *board) requireSize() {
	total := b.total()
	b.t.Require(total == b.size, "the board has %d rows, not %d", total, b.size)
}

func requests(count int, build func(index int) []byte) [][]byte {
	built := make([][]byte, count)
	for i := range built {
		built[i] = build(i)
	}
	return built
}

func submit(id string, score int) []byte { return submitTo(boardPath, id, score) }

func submitTo(path, id string, score int) []byte {
	return load.Request("POST", path+"/scores", rig.AdminKey, fmt.Sprintf(`{"playerId":%q,"nickname":%[1]q,"score":%d}`, id, score))
}

func read(format string, args ...any) []byte {
	return load.Request("GET", boardPath+fmt.Sprintf(format, args...), "", "")
}

func around(id string) []byte { return read("/players/%s?around=%d", id, aroundRows) }

func (b *board) submitPoint(int) []byte { return submit(b.anyone(), 1) }
func (b *board) topTen(int) []byte      { return read("") }
func (b *board) ownRank(int) []byte     { return read("/players/%s", b.anyone()) }
func (b *board) aroundMe(int) []byte    { return around(b.anyone()) }

func (b *board) deepPage(int) []byte {
	return read("?limit=%d&offset=%d", topRows, b.size/2+b.random.IntN(b.size/4))
}

func (b *board) friends(int) []byte {
	ids := make([]string, 50)
	for i := range ids {
		ids[i] = b.anyone()
	}
	return read("?limit=%d&players=%s", len(ids), strings.Join(ids, ","))
}
