package scenario

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"time"

	"pulseboard/benchmark/load"
	"pulseboard/benchmark/rig"
	"pulseboard/benchmark/trial"
)

// dialers is how many sockets connect at a time.
const dialers = 200

// crowd is the sockets of one trial, and the clicks that they have sent.
type crowd struct {
	t       *trial.T
	server  *rig.Server
	drain   *load.Drain
	players []*member
	// greeting is sent right behind each NewUser.
	greeting []byte
}

// member is one socket: a player, or a viewer who has not joined.
type member struct {
	*load.Socket
	id     string
	clicks int
	screen *load.Recording // nil unless sampled
}

func newCrowd(t *trial.T, server *rig.Server) *crowd {
	return &crowd{t: t, server: server, drain: load.NewDrain(t)}
}

// stopWatching is the greeting of players who are pushed nothing.
var stopWatching = load.Frame(`{"type":"Unsubscribe","board":"live"}`)

func dial(t *trial.T, url string) *load.Socket {
	socket, err := load.Dial(t, url)
	t.Check(err)
	return socket
}

// join adds guests. An even sample of them record their screens.
func (c *crowd) join(count, sampled int) []*member {
	joined := c.connect(count, sampled, func(index int, m *member) { m.id = joinAsGuest(c.t, m.Socket, len(c.players)+index, c.greeting) })
	c.players = append(c.players, joined...)
	return joined
}

func joinAsGuest(t *trial.T, socket *load.Socket, number int, greeting []byte) (playerID string) {
	welcome, err := socket.Ask(slices.Concat(load.Frame(`{"type":"NewUser","nickname":"player%d"}`, number), greeting), "Welcome")
	t.Check(err)
	return welcome.Get("playerId").String()
}

// watch adds viewers. An even sample of them record their screens.
func (c *crowd) watch(count, sampled int) []*member {
	return c.connect(count, sampled, func(_ int, m *member) {
		_, err := m.Ask(nil, "RankUpdate")
		c.t.Check(err)
	})
}

func (c *crowd) connect(count, sampled int, greet func(index int, m *member)) []*member {
	members := make([]*member, count)
	sample := spaced(sampled, count)
	c.t.Spread(dialers, count, func(index int) {
		m := &member{Socket: dial(c.t, c.server.SocketURL())}
		members[index] = m
		greet(index, m)
		if slices.Contains(sample, index) {
			m.screen = load.Record(c.t, m.Socket)
		} else {
			c.drain.Adopt(m.Socket)
		}
	})
	return members
}

// spaced picks up to count indexes below size, each from the middle of an equal share.
func spaced(count, size int) []int {
	indexes := make([]int, min(count, size))
	for i := range indexes {
		indexes[i] = (2*i + 1) * size / (2 * len(indexes))
	}
	return indexes
}

func sampled(members []*member) []*member {
	return slices.DeleteFunc(slices.Clone(members), func(m *member) bool { return m.screen == nil })
}

// click sends a player's clicks in one write.
func (c *crowd) click(m *member, times int) {
	c.t.Check(m.Send(bytes.Repeat(load.Click, times)))
	m.clicks += times
}

// play has every player click once a period.
func (c *crowd) play(period, span time.Duration) load.Schedule {
	schedule := load.NewSchedule(len(c.players), period, span)
	schedule.Follow(c.t, func(turn int) { c.click(c.players[turn%len(c.players)], 1) })
	return schedule
}

// playAtRandom makes as many clicks as play, by players drawn at random,
// so that rows overtake each other and enter and leave the top.
func (c *crowd) playAtRandom(period, span time.Duration) {
	random := rand.New(rand.NewPCG(1, 2))
	load.NewSchedule(len(c.players), period, span).Follow(c.t, func(int) { c.click(c.players[random.IntN(len(c.players))], 1) })
}

// awaitStored waits until a board shows each player's clicks, and fails if it shows more.
func (c *crowd) awaitStored(board string) {
	c.t.Until("every click is on the "+board+" board", func() bool {
		scores := c.server.Scores(board)
		return !slices.ContainsFunc(c.players, func(m *member) bool {
			c.t.Require(scores[m.id] <= m.clicks, "%s has %d on the %s board for %d clicks", m.id, scores[m.id], board, m.clicks)
			return scores[m.id] < m.clicks
		})
	})
}

// checkCounted fails the trial unless every click counted once, on every board.
func (c *crowd) checkCounted() {
	for _, board := range c.server.ClickBoards {
		c.awaitStored(board)
	}
}
