package baseline_test

import (
	"bytes"
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pulseboard/benchmark/baseline"
	"pulseboard/benchmark/load"
	"pulseboard/benchmark/rig"
	"pulseboard/benchmark/trial"
)

// game is a polling server on a real Redis, and a viewer of it.
type game struct {
	*trial.T
	url    string
	screen *load.Recording
}

func play(t *testing.T, ttl time.Duration, story func(game)) {
	t.Chdir("../../..")
	require.NoError(t, trial.Run(t.Context(), func(run *trial.T) {
		redis := rig.StartRedis(run)
		listener, err := new(net.ListenConfig).Listen(run, "tcp", "127.0.0.1:0")
		run.Check(err)
		run.Go(func() { run.Check(baseline.ServePolling(run, listener, redis.Address, ttl)) })
		g := game{T: run, url: "ws://" + listener.Addr().String() + "/ws"}
		g.screen = load.Record(run, g.dial())
		story(g)
	}))
}

func (g game) dial() *load.Socket {
	socket, err := load.Dial(g, g.url)
	g.Check(err)
	return socket
}

func (g game) join(nickname string, clicks int) *load.Socket {
	socket := g.dial()
	_, err := socket.Ask(load.Frame(`{"type":"NewUser","nickname":%q}`, nickname), "Welcome")
	g.Check(err)
	g.Check(socket.Send(bytes.Repeat(load.Click, clicks)))
	return socket
}

func (g game) shows(path, want string) bool { return g.screen.Last("RankUpdate").Get(path).Raw == want }

func TestPollingRanksEveryClickAndDropsWhoLeaves(t *testing.T) {
	play(t, time.Hour, func(g game) {
		var leader *load.Socket
		for i, nickname := range "abcdefghijkl" {
			leader = g.join(string(nickname), i+1)
		}
		g.Until("the top ten show", func() bool { return g.shows("ranks.#.score", "[12,11,10,9,8,7,6,5,4,3]") })
		update := g.screen.Last("RankUpdate")
		assert.EqualValues(t, 12, update.Get("total").Int())
		assert.JSONEq(t, `["rank","playerId","nickname","score","ClickTime","ClickInterval"]`, update.Get("ranks.0.@keys").Raw)
		assert.WithinDuration(t, time.Now(), update.Get("ranks.0.ClickTime").Time(), trial.Patience)

		g.Check(leader.Send(load.Frame(`{"type":"UserInactive"}`)))
		g.Until("the runner-up leads", func() bool { return g.shows("ranks.0.nickname", `"k"`) })
	})
}

func TestPollingKeepsOnlyPlayersWhoAreHeardFrom(t *testing.T) {
	play(t, 2*time.Second, func(g game) {
		active := g.join("active", 1)
		g.join("silent", 2)
		for _, nicknames := range []string{`["silent","active"]`, `["active"]`} {
			g.Until("the board shows "+nicknames, func() bool {
				g.Check(active.Send(load.Heartbeat))
				return g.shows("ranks.#.nickname", nicknames)
			})
		}
	})
}
