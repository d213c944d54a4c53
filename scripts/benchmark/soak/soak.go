// Package soak churns players through a server while it and its Redis are killed, and checks what is left.
package soak

import (
	"context"
	"fmt"
	"time"

	"pulseboard/benchmark/rig"
	"pulseboard/benchmark/trial"
)

// grace is how long after a deadline a player may still show.
const grace = 2 * time.Second

// Plan is the size of a soak.
type Plan struct {
	Players   int
	Duration  time.Duration
	KillEvery time.Duration
}

// Run soaks, prints a verdict on each condition, and fails the trial unless all of them hold.
func (p Plan) Run(t *trial.T) {
	server := rig.Pulseboard(t)
	book := newLedger()
	a := newAudit(t, server, book)

	playing, stop := context.WithCancel(t)
	defer stop()
	t.Together(func() {
		t.Spread(p.Players, p.Players, func(number int) { newSeat(number, server.SocketURL(), book).churn(playing) })
	}, func() {
		defer stop()
		p.kill(t, server, a)
	})

	fmt.Printf("Everyone has gone silent. Waiting %s for the last deadline.\n", rig.TTL+grace)
	t.Sleep(rig.TTL + grace)
	a.checkScores()
	a.checkEmpty()
	a.checkLeftovers()
	a.checkMemory()
	t.Require(a.print(), "the soak failed")
}

// kill kills Redis and the server in turn, and audits around each kill.
func (p Plan) kill(t *trial.T, server *rig.Server, a *audit) {
	start := time.Now()
	for round := 1; round <= int(p.Duration/p.KillEvery); round++ {
		t.Sleep(time.Until(start.Add(time.Duration(round) * p.KillEvery)))
		a.checkGhosts()
		memory := a.sampleMemory()
		name, kill, restart := "Redis", server.Redis.Kill, server.Redis.Start
		if round%2 == 0 {
			name, kill, restart = "the server", server.Kill, server.Start
		}
		fmt.Printf("%6s  %s; %s; kill -9 %s\n", time.Since(start).Round(time.Second), a.book.summary(), memory, name)
		kill()
		t.Sleep(time.Second)
		restart()
		t.Until("the server is ready again", server.Ready)
		a.recovered = time.Now()
		a.checkScores()
	}
	t.Sleep(p.KillEvery / 6) // Players come back once more, so the last kill is followed by play too.
}
