package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

const (
	modelSeeds = 4
	modelSteps = 100
	modelTop   = 3
)

var (
	modelPlayers = []string{"mia", "zed", "amy", "ben", "kai"}
	modelFlags   = []string{"--click-rate=0", "--ip-limit=0", fmt.Sprint("--top=", modelTop)}
)

// modelPlay does random things to two real servers and to the model.
type modelPlay struct {
	*stage
	random  *rand.Rand
	model   *gameModel
	servers []*server
	tabs    []*modelTab
	history []string
}

type modelTab struct {
	*client
	name   string
	server *server
}

func TestEveryViewMatchesTheModel(t *testing.T) {
	t.Parallel()
	for seed := range uint64(modelSeeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			p := &modelPlay{stage: newStage(t), random: rand.New(rand.NewPCG(seed, 0)), model: newGameModel()}
			p.servers = []*server{p.serve(modelFlags...), p.serve(modelFlags...)}
			defer func() {
				if t.Failed() {
					t.Log(strings.Join(p.history, ""))
				}
			}()
			for range modelSteps {
				p.step()
				p.compareReads()
				p.comparePushes()
			}
			p.lapseIn(0, modelPlayers...)
			p.servers[0].awaitRanking("live")
			for _, key := range []string{"ttl:*", "deadlines", "sessions", "online", "nicknames", "*:live:*", "live-rows:*"} {
				require.Empty(t, p.contents(defaultPrefix+key))
			}
		})
	}
}

func (p *modelPlay) note(what ...any) { p.history = append(p.history, fmt.Sprintln(what...)) }

func (p *modelPlay) step() {
	player, s := modelPlayers[p.random.IntN(len(modelPlayers))], p.servers[p.random.IntN(len(p.servers))]
	switch roll := p.random.IntN(100); {
	case roll < 15 || len(p.tabs) == 0:
		p.openTab(s, player)
	case roll < 72:
		p.useTab(p.tabs[p.random.IntN(len(p.tabs))])
	case roll < 78:
		p.note(player, "sends an HTTP heartbeat")
		require.Equal(p.t, http.StatusOK, s.request(signToken(p.t, player, player), http.MethodPost, "/api/heartbeat", nil).Status)
		p.model.touch(player, "http")
	case roll < 85:
		p.note(player, "leaves over HTTP")
		require.Equal(p.t, http.StatusNoContent, s.request(signToken(p.t, player, player), http.MethodPost, "/api/leave", nil).Status)
		p.model.leave(player, "http")
	case roll < 95:
		p.lapse(player)
	case roll < 98:
		p.restart(s)
	default:
		p.note("Redis is killed and restarted")
		p.redis.Restart()
		for _, s := range p.servers {
			s.awaitStored()
		}
	}
}

func (p *modelPlay) openTab(s *server, player string) {
	tab := &modelTab{s.resume(signToken(p.t, player, player)), fmt.Sprint("tab", len(p.history)), s}
	p.note(player, "opens", tab.name)
	tab.send("SubscribeOnline")
	p.tabs = append(p.tabs, tab)
	p.model.touch(player, tab.name)
}

func (p *modelPlay) useTab(tab *modelTab) {
	clicks := 1 + p.random.IntN(3)
	switch roll := p.random.IntN(100); {
	case roll < 40:
		p.note(tab.name, "clicks", clicks)
		tab.click(clicks)
		p.model.click(tab.ID, tab.name, clicks)
	case roll < 55:
		p.note(tab.name, "clicks", clicks, "and the reply is lost")
		p.loseReplyTo("touch", func() { tab.click(clicks) })
		p.model.click(tab.ID, tab.name, clicks)
	case roll < 65:
		p.note(tab.name, "sends a heartbeat")
		tab.send("Heartbeat")
		p.model.touch(tab.ID, tab.name)
	case roll < 80:
		p.note(tab.name, "is inactive")
		tab.send("UserInactive")
		p.model.leave(tab.ID, tab.name)
	case roll < 88:
		p.note(tab.name, "clicks, is inactive and clicks again, without waiting")
		tab.click(clicks)
		tab.send("UserInactive")
		tab.click(1)
		p.model.click(tab.ID, tab.name, clicks)
		p.model.leave(tab.ID, tab.name)
		p.model.click(tab.ID, tab.name, 1)
	default:
		p.note(tab.name, "closes")
		open := tab.server.patiently("/api/status").Get("sockets").Int()
		p.closeTabs(func(other *modelTab) bool { return other == tab })
		tab.server.awaitStatus("sockets", fmt.Sprint(open-1))
		tab.server.awaitStored()
		return
	}
	tab.server.awaitStored(tab.client)
}

func (p *modelPlay) closeTabs(chosen func(*modelTab) bool) {
	p.tabs = slices.DeleteFunc(p.tabs, func(tab *modelTab) bool {
		if chosen(tab) {
			tab.close()
			p.model.close(tab.ID, tab.name)
		}
		return chosen(tab)
	})
}

func (p *modelPlay) lapse(player string) {
	if p.random.IntN(4) == 0 {
		p.note(player, "lapses unheard")
		p.lapseUnheard(player)
	} else {
		p.note(player, "lapses")
		p.lapseIn(0, player)
		eventuallyEqual(p.t, any(int64(0)), func() any { return p.do("EXISTS", defaultPrefix+"ttl:"+player) })
	}
	p.model.lapse(player)
	p.servers[0].awaitRanking("live", p.model.live.rows()...)
}

func (p *modelPlay) restart(s *server) {
	index := slices.Index(p.servers, s)
	p.note("server", index, "restarts")
	require.NoError(p.t, s.stop())
	p.closeTabs(func(tab *modelTab) bool { return tab.server == s })
	p.servers[index] = p.serve(modelFlags...)
}

// compareReads does not wait for the answers to come right: a read is never older than the last write.
func (p *modelPlay) compareReads() {
	s, m := p.servers[len(p.history)%len(p.servers)], p.model
	player := modelPlayers[len(p.history)%len(modelPlayers)]
	for name, board := range map[string]modelBoard{"live": m.live, "alltime": m.alltime} {
		require.Equal(p.t, board.rows(), rowsOf(s.patiently("/api/boards/"+name).Get("ranks")), name)
		own := s.get("/api/boards/" + name + "/players/" + player)
		if board.place(player) == "" {
			require.Equal(p.t, http.StatusNotFound, own.Status)
		} else {
			require.Equal(p.t, board.place(player), own.Get("[rank,score]").Raw)
		}
	}

	online := s.patiently("/api/online").Get("players")
	require.Equal(p.t, fmt.Sprint(m.online()), fmt.Sprint(nicknamesIn(online)))
	require.EqualValues(p.t, len(m.sessions), s.patiently("/api/online/count").Get("count").Int())
	for _, entry := range online.Array() {
		session := m.sessions[entry.Get("playerId").Str]
		if session.loginTime == "" {
			session.loginTime = entry.Get("loginTime").Str
		}
		require.Equal(p.t, session.loginTime, entry.Get("loginTime").Str)
	}
}

// comparePushes waits until the last message of each kind on each socket shows the model.
func (p *modelPlay) comparePushes() {
	rows := p.model.live.rows()
	for _, tab := range p.tabs {
		want := fmt.Sprint(rows[:min(len(rows), modelTop)], len(rows), p.model.online(), p.model.live.place(tab.ID))
		eventuallyEqual(p.t, want, func() string {
			update, place := tab.latest("RankUpdate"), ""
			if standing := tab.latest("Standing"); standing.Get("rank").Type == gjson.Number {
				place = standing.Get("[rank,score]").Raw
			}
			return fmt.Sprint(rowsOf(update.Get("ranks")), update.Get("total").Int(), nicknamesIn(tab.latest("OnlineUpdate").Get("players")), place)
		})
		require.Empty(p.t, tab.all("Error"))
	}
}

func (t *modelTab) latest(kind string) gjson.Result {
	if all := t.all(kind); len(all) > 0 {
		return all[len(all)-1]
	}
	return gjson.Result{}
}
