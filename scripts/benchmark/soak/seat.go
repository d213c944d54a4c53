package soak

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/tidwall/gjson"

	"pulseboard/benchmark/load"
	"pulseboard/benchmark/rig"
)

// lurkerName starts the nickname of every guest who never scores.
const lurkerName = "lurker"

// readerShare is how many seats share one that reads whole boards. All read their own Standing.
const readerShare = 20

// seat holds one player at a time: its regular, who clicks and returns with a token, or a new
// guest who only watches. So the data that should last stops growing, and a leak stands out.
type seat struct {
	number  int
	url     string
	book    *ledger
	random  *rand.Rand
	regular guest
	guests  int
}

type guest struct{ id, nickname, token string }

func newSeat(number int, url string, book *ledger) *seat {
	return &seat{number: number, url: url, book: book, random: rand.New(rand.NewPCG(uint64(number), 0))}
}

// churn makes visits until ctx ends. A visit that a kill cuts short is followed by the next.
func (s *seat) churn(ctx context.Context) {
	for s.pause(ctx, 0, 2*time.Second) {
		if s.random.IntN(3) == 0 {
			s.visit(ctx, &guest{}, lurkerName, 0)
		} else {
			s.visit(ctx, &s.regular, "regular", 1)
		}
	}
}

// visit joins, sends a click or a heartbeat about once a second, and leaves in one of three ways.
func (s *seat) visit(ctx context.Context, g *guest, name string, clicks int) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	socket, err := load.Dial(ctx, s.url)
	if err != nil || s.join(socket, g, name) != nil {
		return
	}
	read := make(chan struct{})
	go func() {
		defer close(read)
		defer hangUp()
		s.read(socket, g.id)
	}()
	defer func() {
		hangUp()
		<-read
	}()

	// A write that fails needs no handling: the reader meets the same error, and hangs up.
	_ = socket.Send(load.Frame(`{"type":"Subscribe","board":"alltime"}`))
	message := [][]byte{load.Heartbeat, load.Click}[clicks]
	for left := 1 + s.random.IntN(30); left > 0 && s.pause(ctx, 0, 2*time.Second); left-- {
		s.book.sending(g.id, clicks)
		_ = socket.Send(message)
	}
	switch s.random.IntN(5) {
	case 0: // Silent with the socket open, until around the deadline.
		s.pause(ctx, rig.TTL-time.Second, rig.TTL+time.Second)
	case 1, 2:
		_ = socket.Send(load.Frame(`{"type":"UserInactive"}`))
		s.pause(ctx, 0, time.Second)
	}
}

func (s *seat) join(socket *load.Socket, g *guest, name string) error {
	if g.token == "" {
		// Never a name used before: a join whose Welcome was lost holds its name until it lapses.
		s.guests++
		g.nickname = fmt.Sprintf("%s%d-%d", name, s.number, s.guests)
	} else {
		s.book.sending(g.id, 0)
	}
	welcome, err := socket.Ask(load.Frame(`{"type":"NewUser","nickname":%q,"token":%q}`, g.nickname, g.token), "Welcome")
	if err == nil {
		g.id, g.token = welcome.Get("playerId").String(), welcome.Get("token").String()
		s.book.sending(g.id, 0)
	}
	return err
}

// read notes the all-time scores that this screen shows, until the socket closes.
func (s *seat) read(socket *load.Socket, playerID string) {
	for {
		message, err := socket.Next()
		if err != nil {
			return
		}
		standing := load.Is(message, "Standing")
		if !standing && s.number%readerShare != 0 || gjson.GetBytes(message, "board").Str != "alltime" {
			continue
		}
		if standing {
			s.book.sawStanding(playerID, int(gjson.GetBytes(message, "score").Int()))
		}
		for _, row := range gjson.GetBytes(message, "ranks").Array() {
			s.book.sawRow(row.Get("playerId").String(), int(row.Get("score").Int()))
		}
	}
}

// pause waits for a random time, and reports whether ctx is still going.
func (s *seat) pause(ctx context.Context, least, most time.Duration) bool {
	select {
	case <-time.After(least + time.Duration(s.random.Int64N(int64(most-least)))):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
