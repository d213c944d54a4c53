package scenario

import (
	"pulseboard/benchmark/load"
	"pulseboard/benchmark/report"
	"pulseboard/benchmark/rig"
	"pulseboard/benchmark/trial"
)

// withTokens finds what checking a player's token, and that they are not banned, adds to a request.
func withTokens(t *trial.T, scale Scale) []report.Row {
	b := newBoard(t, rig.StartRedis(t).Pulseboard("--private"), scale.of(httpBoardSize))
	b.server.Call("PUT", boardPath, `{"source":"players"}`)
	b.fill()
	measure := func(bearer func(id string) string) []report.Row {
		rate := func(work, method string, pathAndBody func(id string) (string, string)) report.Row {
			return row(work, throughput(t, b.server, requests(b.size, func(int) []byte {
				id := b.anyone()
				path, body := pathAndBody(id)
				return load.Request(method, boardPath+path, bearer(id), body)
			}), scale.seconds(2)))
		}
		return []report.Row{
			rate("top-10 reads", "GET", func(string) (string, string) { return "", "" }),
			rate("own-rank reads", "GET", func(id string) (string, string) { return "/players/" + id, "" }),
			rate("submits", "POST", func(id string) (string, string) { return "/scores", `{"playerId":"` + id + `","score":1}` }),
		}
	}
	asPlayers := measure(func(id string) string { return rig.Token(t, id) })
	return beside("--private, with players' tokens: ", asPlayers, "the admin key", measure(func(string) string { return rig.AdminKey }))
}
