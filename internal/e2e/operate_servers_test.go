package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/fasthttp/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pulseboard/internal/redistest"
)

// clicker is a player who clicks in the background, and counts each click that was sent.
type clicker struct {
	*client
	nickname string
	sent     int
	// halt stops the clicking. sent may be read after it.
	halt func()
}

// clickOn clicks until halt, or until the socket closes.
func (c *clicker) clickOn(socket *client) {
	stop := make(chan struct{})
	var clicking sync.WaitGroup
	c.client, c.halt = socket, sync.OnceFunc(func() {
		close(stop)
		clicking.Wait()
	})
	socket.t.Cleanup(c.halt)
	clicking.Go(func() {
		for socket.write(`{"type":"UserClick"}`) == nil {
			c.sent++
			select {
			case <-stop:
				return
			case <-time.After(10 * time.Millisecond):
			}
		}
	})
}

// startClickers puts three players on each server. The servers need --click-rate=0.
func startClickers(servers ...*server) []*clicker {
	var clickers []*clicker
	for i := range 3 * len(servers) {
		c := &clicker{nickname: fmt.Sprint("player", i)}
		socket := servers[i%len(servers)].join(c.nickname)
		socket.send("Subscribe", object{"board": "alltime"})
		c.clickOn(socket)
		clickers = append(clickers, c)
	}
	return clickers
}

// awaitProgress waits until Redis has stored more clicks than it has now.
func awaitProgress(s *server) {
	s.t.Helper()
	clicks := func() int64 { return s.admin(http.MethodGet, "/api/status", nil).Get("clicks").Int() }
	goal := clicks() + 30
	eventuallyEqual(s.t, true, func() bool { return clicks() > goal })
}

// requireEveryClickShown halts the clickers, and waits until each is pushed everyone's exact count.
func requireEveryClickShown(t *testing.T, clickers []*clicker) {
	t.Helper()
	var want []string
	for _, c := range clickers {
		c.halt()
		want = append(want, fmt.Sprintf("%s:%d", c.nickname, c.sent))
	}
	for _, c := range clickers {
		c.awaitWhere("RankUpdate", func(update gjson.Result) bool {
			return update.Get("board").Str == "alltime" && slices.Equal(want, slices.Sorted(slices.Values(rowsOf(update.Get("ranks")))))
		})
		assert.Empty(t, c.all("Error"))
	}
}

// requireNotificationsWork has a player join on one server and go silent. The other must show them come and go,
// and a notification must be the cause. The servers need a short --ttl.
func requireNotificationsWork(t *testing.T, joined, watched *server) {
	t.Helper()
	status := func(s *server, path string) gjson.Result {
		return s.request(adminKey, http.MethodGet, "/api/status", nil).Get(path)
	}
	eventuallyEqual(t, true, func() bool {
		return status(joined, "notifications.arriving").Bool() && status(watched, "notifications.arriving").Bool()
	})
	watched.awaitRanking("live")
	watcher := watched.dial()
	defer watcher.close()
	// On a busy machine the sweep may win a round.
	eventuallyEqual(t, true, func() bool {
		before := status(watched, "removals.notification").Int()
		silent := joined.join("silent")
		defer silent.close()
		watcher.awaitRanks("live", "silent:0")
		watcher.awaitRanks("live")
		return status(watched, "removals.notification").Int() > before
	})
}

func TestRollingRestartLosesNoClickAndTakesNobodyOffline(t *testing.T) {
	t.Parallel()
	m := newMachine(t, "PULSEBOARD_REDIS_URL="+redistest.Start(t).URL(), "PULSEBOARD_CLICK_RATE=0")
	servers := []*server{m.serve().server, m.serve().server}
	clickers := startClickers(servers...)
	logins := func() string {
		return servers[0].admin(http.MethodGet, "/api/online", nil).Get("players.#.loginTime").Raw
	}
	before := logins()
	require.Len(t, gjson.Parse(before).Array(), len(clickers))

	// The first server's players move to the second, and then everyone moves back.
	for i, moving := range [][]*clicker{{clickers[0], clickers[2], clickers[4]}, clickers} {
		other := servers[1-i]
		awaitProgress(other)
		require.NoError(t, servers[i].stop())
		for _, c := range moving {
			assert.Equal(t, websocket.CloseGoingAway, c.awaitClose())
			c.halt()
			socket := other.resume(c.Token)
			socket.send("Subscribe", object{"board": "alltime"})
			c.clickOn(socket)
		}
		servers[i] = m.serve().server
	}

	requireEveryClickShown(t, clickers)
	assert.Equal(t, servers[1].ranking("alltime"), servers[1].ranking("live"))
	assert.Equal(t, before, logins())
}
