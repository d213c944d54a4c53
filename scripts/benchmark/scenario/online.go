package scenario

import (
	"net/url"

	"pulseboard/benchmark/load"
	"pulseboard/benchmark/report"
	"pulseboard/benchmark/rig"
	"pulseboard/benchmark/trial"
)

// heartbeats builds one for each of count players of a game's backend. A player's first one joins.
func heartbeats(t *trial.T, prefix string, count int) [][]byte {
	return requests(count, func(i int) []byte {
		return load.Request("POST", "/api/heartbeat", rig.Token(t, prefix+playerID(i)), "")
	})
}

func onlineCount(server *rig.Server) int {
	return int(server.Get("/api/online/count").Get("count").Int())
}

func requireOnline(t *trial.T, server *rig.Server, want int) {
	count := onlineCount(server)
	t.Require(count == want, "%d players are online, not %d", count, want)
}

func online(t *trial.T, scale Scale) []report.Row {
	return smallAndLarge(t, "online", 100, scale.of(100_000), func(t *trial.T, players int) []report.Row {
		server := rig.StartRedis(t).Pulseboard("--ttl", "5m")
		empty := server.Redis.UsedMemory()
		beats := heartbeats(t, "", players)
		load.Burst(t, server.Address, beats)
		requireOnline(t, server, players)
		memory := report.KilobytesEach(server.Redis.UsedMemory()-empty, players)
		pages := onlinePages(t, server, players)
		server.Redis.Settle()

		measure := func(work string, requests ...[]byte) report.Row {
			return bounded(work, throughput(t, server, requests, scale.seconds(1)), report.AtLeast(1.0/2))
		}
		return []report.Row{
			measure("the count", load.Request("GET", "/api/online/count", "", "")),
			measure("pages of the list", pages...),
			measure("HTTP heartbeats", beats...),
			row("Redis memory each", memory),
		}
	})
}

// onlinePages walks the whole list, and returns the request for each of its pages.
func onlinePages(t *trial.T, server *rig.Server, players int) (pages [][]byte) {
	const first = "/api/online?limit=50"
	for path, listed := first, 0; listed < players; {
		page := server.Get("%s", path)
		pages = append(pages, load.Request("GET", path, rig.AdminKey, ""))
		listed += int(page.Get("players.#").Int())
		next := page.Get("next").String()
		t.Require(next != "" || listed == players, "the online list ends after %d of %d players", listed, players)
		path = first + "&cursor=" + url.QueryEscape(next)
	}
	return pages
}
