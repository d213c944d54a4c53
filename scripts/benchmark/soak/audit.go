package soak

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"pulseboard/benchmark/report"
	"pulseboard/benchmark/rig"
	"pulseboard/benchmark/trial"
)

// allowedGrowth is how far the second half's peak memory may exceed the first half's.
const allowedGrowth = 1.25

// condition is one thing that a soak must end with.
type condition struct {
	name   string
	checks int
	faults []string
}

func (c *condition) check(ok bool, format string, args ...any) {
	c.checks++
	if !ok {
		c.faults = append(c.faults, fmt.Sprintf(format, args...))
	}
}

// audit compares the server with the ledger.
type audit struct {
	t      *trial.T
	server *rig.Server
	book   *ledger
	// recovered is when the last outage ended. Messages held through it reach Redis only then.
	recovered                 time.Time
	serverMemory, redisMemory []int

	ghosts, lost, invented, memory, leftovers condition
}

func newAudit(t *trial.T, server *rig.Server, book *ledger) *audit {
	return &audit{
		t: t, server: server, book: book,
		ghosts:    condition{name: "no ghost"},
		lost:      condition{name: "no score below what a screen showed"},
		invented:  condition{name: "no score above what was clicked"},
		memory:    condition{name: "flat memory"},
		leftovers: condition{name: "nothing left in Redis of guests who never scored"},
	}
}

// checkGhosts looks on the live board for players who are past their deadline.
func (a *audit) checkGhosts() {
	cutoff := time.Now().Add(-rig.TTL - grace)
	live, accounts := a.server.Scores("live"), a.book.snapshot()
	for id := range live {
		if player, known := accounts[id]; known && a.recovered.Before(cutoff) {
			a.ghosts.check(player.lastSent.After(cutoff), "%s is on the live board after %s of silence", id, time.Since(player.lastSent))
		}
	}
}

// checkEmpty runs once everyone is past their deadline.
func (a *audit) checkEmpty() {
	online, rows := a.server.Get("/api/online"), len(a.server.Scores("live"))
	a.ghosts.check(online.Get("count").Raw == "0" && online.Get("players.#").Int() == 0, "at the end the online list is %.200s", online)
	a.ghosts.check(rows == 0, "at the end the live board has %d rows", rows)
}

// checkScores holds while players click: it takes what was shown before it reads the scores, and what was clicked after.
func (a *audit) checkScores() {
	before := a.book.snapshot()
	stored := map[string]int{}
	// By id, because a row that climbs between two pages would be missed.
	for ids := range slices.Chunk(slices.Collect(maps.Keys(before)), 100) {
		for _, row := range a.server.Get("/api/boards/alltime?limit=%d&players=%s", len(ids), strings.Join(ids, ",")).Get("ranks").Array() {
			stored[row.Get("playerId").String()] = int(row.Get("score").Int())
		}
	}
	after := a.book.snapshot()
	for id, player := range before {
		if player.shown > 0 {
			a.lost.check(stored[id] >= player.shown, "%s has %d, but a screen showed %d", id, stored[id], player.shown)
		}
		a.invented.check(stored[id] <= after[id].clicked, "%s has %d for %d clicks", id, stored[id], after[id].clicked)
	}
	a.lost.faults = append(a.lost.faults, a.book.takeDrops()...)
}

func (a *audit) sampleMemory() string {
	server, _ := a.server.Memory()
	redis := a.server.Redis.UsedMemory()
	a.serverMemory, a.redisMemory = append(a.serverMemory, server), append(a.redisMemory, redis)
	return fmt.Sprintf("server %s, Redis %s", report.Megabytes(server), report.Megabytes(redis))
}

func (a *audit) checkMemory() {
	for name, samples := range map[string][]int{"the server": a.serverMemory, "Redis": a.redisMemory} {
		early, late := slices.Max(samples[:len(samples)/2]), slices.Max(samples[len(samples)/2:])
		a.memory.check(float64(late) <= allowedGrowth*float64(early), "%s grew from %s to %s", name, report.Megabytes(early), report.Megabytes(late))
	}
}

// print gives the verdicts, and reports whether all passed. A condition that was never checked fails.
func (a *audit) print() (passed bool) {
	const examples = 5
	passed = true
	for _, c := range []condition{a.ghosts, a.lost, a.invented, a.memory, a.leftovers} {
		verdict := "PASS"
		if len(c.faults) > 0 || c.checks == 0 {
			verdict, passed = "FAIL", false
		}
		fmt.Printf("%s  %s (%d checks, %d faults)\n", verdict, c.name, c.checks, len(c.faults))
		for _, fault := range c.faults[:min(examples, len(c.faults))] {
			fmt.Println("      " + fault)
		}
	}
	return passed
}
