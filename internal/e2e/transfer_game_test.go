package e2e

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pulseboard/internal/redistest"
	"pulseboard/internal/store"
	"pulseboard/internal/transfer"
	"pulseboard/leaderboard"
)

// mover does what the export and import commands do, in this process.
type mover struct {
	t    *testing.T
	db   *store.Store
	game *leaderboard.Game
}

func newMover(t *testing.T, redisURL, game string) mover {
	t.Helper()
	db, err := store.Open(store.Options{URL: redisURL, Game: game})
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return mover{t, db, leaderboard.NewGame(db, false)}
}

func (m mover) exportTo(file io.Writer, tally *transfer.Tally) error {
	require.NoError(m.t, m.db.Load(m.t.Context()))
	return transfer.ExportGame(m.t.Context(), m.game, file, tally)
}

func (m mover) export() string {
	m.t.Helper()
	var file strings.Builder
	require.NoError(m.t, m.exportTo(&file, &transfer.Tally{}))
	return file.String()
}

func (m mover) importGame(file string) error {
	return transfer.ImportGame(m.t.Context(), m.game, strings.NewReader(file), &transfer.Tally{})
}

func (m mover) importCSV(board, file string) error {
	_, err := transfer.ImportCSV(m.t.Context(), m.game, leaderboard.Query{Board: board}, strings.NewReader(file), &transfer.Tally{})
	return err
}

// atRow acts in the middle of an export or an import.
func atRow(row int64, act func()) *transfer.Tally {
	tally := &transfer.Tally{}
	tally.OnRow = func() {
		if tally.Rows == row {
			act()
		}
	}
	return tally
}

// numberedCSV has the players p0, p1, ... with the scores 0, 1, ...
func numberedCSV(rows int) string {
	var file strings.Builder
	file.WriteString("playerId,score\n")
	for i := range rows {
		fmt.Fprintf(&file, "p%d,%d\n", i, i)
	}
	return file.String()
}

// playHistory leaves a game with something of everything, and returns a guest who has gone offline.
func playHistory(s *server) *client {
	guest := s.join("Zoë 😀")
	guest.click(2)
	s.awaitRanking("live", "Zoë 😀:2")
	s.admin(http.MethodPost, "/api/boards/live/reset", nil)
	guest.send("UserInactive")
	eventuallyEqual(s.t, 0, func() int64 { return s.get("/api/online/count").Get("count").Int() })

	s.admin(http.MethodDelete, "/api/boards/daily", nil)
	s.admin(http.MethodPut, "/api/boards/laps", object{"order": "asc", "keep": 2, "min": -leaderboard.MaxScore, "reset": "0 0 29 2 *"})
	s.admin(http.MethodPut, "/api/boards/cup", nil)
	for season := range 4 {
		for _, board := range []string{"laps", "cup"} {
			s.admin(http.MethodPost, "/api/boards/"+board+"/reset", nil)
			for _, id := range []string{"mia", "zed", "cheat", "a|b c", "amy"} {
				body := fmt.Sprintf(`{"playerId":%q,"score":%d,"metadata":{"z":"<\u00e9>","a":1.0}}`, id, leaderboard.MaxScore-season)
				s.admin(http.MethodPost, "/api/boards/"+board+"/scores", body)
			}
		}
	}
	s.admin(http.MethodPut, "/api/bans/cheat", nil)
	return guest
}

var clickIntervalField = regexp.MustCompile(`"ClickInterval":\d+`)

// gameAnswers is all that the API says about boards, seasons and bans.
func gameAnswers(s *server) map[string]string {
	answers := map[string]string{}
	ask := func(path string) response {
		reply := s.admin(http.MethodGet, path, nil)
		answers[path] = clickIntervalField.ReplaceAllString(reply.Body, "")
		return reply
	}
	ask("/api/bans")
	for _, name := range ask("/api/boards").Get("boards.#.name").Array() {
		board := "/api/boards/" + name.Str
		for _, season := range ask(board + "/seasons").Get("seasons.#.id").Array() {
			ask(board + "?season=" + season.Raw)
			ask(board + "/csv?season=" + season.Raw)
		}
	}
	return answers
}

func TestMovingAGameChangesNoAnswer(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	source := startServer(t, redis.URL())
	guest := playHistory(source)
	want := gameAnswers(source)
	require.Contains(t, want, "/api/boards/laps?season=3")
	file := newMover(t, redis.URL(), "default").export()

	require.NoError(t, newMover(t, redis.URL(), "fresh").importGame(file))
	startedAfter := startServer(t, redis.URL(), "--game=fresh", "--token-secret=")
	running := startServer(t, redis.URL(), "--game=running", "--token-secret=")
	watcher := running.dial()
	watcher.send("Subscribe", object{"board": "alltime"})
	watcher.awaitRanks("alltime")
	require.NoError(t, newMover(t, redis.URL(), "running").importGame(file))
	watcher.awaitRanks("alltime", "Zoë 😀:2")

	for _, s := range []*server{startedAfter, running} {
		assert.Equal(t, want, gameAnswers(s))
		eventuallyEqual(t, true, func() bool { return s.request(guest.Token, http.MethodPost, "/api/heartbeat", nil).Status < 300 })
		s.admin(http.MethodDelete, "/api/bans/cheat", nil)
		s.admin(http.MethodPost, "/api/boards/cup/scores", object{"playerId": "late", "score": leaderboard.MaxScore - 3})
		assert.Equal(t, `["mia","zed","cheat","a|b c","amy","late"]`, s.get("/api/boards/cup").Get("ranks.#.playerId").Raw)
	}
	assert.Empty(t, redis.Client().Keys(t.Context(), "*import*").Val())
	require.ErrorContains(t, newMover(t, redis.URL(), "fresh").importGame(file), "already has scores")
}

func TestMovingAGameLeavesOnlinePlayersWhereTheyAre(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	source, target := startServer(t, redis.URL(), "--ttl=10m"), startServer(t, redis.URL(), "--game=target", "--ttl=10m")
	source.admin(http.MethodPost, "/api/boards/live/reset", nil)
	source.join("stays")
	waiting := target.join("waiting")
	require.NoError(t, newMover(t, redis.URL(), "target").importGame(newMover(t, redis.URL(), "default").export()))
	assert.Equal(t, []string{"waiting:0"}, target.ranking("live"))
	waiting.click(1)
	waiting.awaitRanks("live", "waiting:1")
}

func TestImportOfADamagedFileWritesNothing(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	source, target := newMover(t, redis.URL(), "source"), newMover(t, redis.URL(), "target")
	require.NoError(t, source.importCSV("big", numberedCSV(1200)))
	file := source.export()
	for _, damage := range []struct{ file, cause string }{
		{"", "empty"},
		{numberedCSV(3), "--board"},
		{file[:len(file)-20], "cut short at line 1204"},
		{strings.Split(file, `{"sha256"`)[0], "cut short after line 1203"},
		{strings.Replace(file, `"score":7,`, `"score":8,`, 1), "checksum does not match"},
		{strings.Replace(file, `"score":7,`, `"score":9007199254740992,`, 1), "score must be within"},
		{strings.Replace(file, `"pulseboard":1`, `"pulseboard":2`, 1), "upgrade"},
		{file + file, "goes on after"},
	} {
		require.ErrorContains(t, target.importGame(damage.file), damage.cause)
		require.Empty(t, redis.Client().Keys(t.Context(), "pb:{target}:*").Val(), damage.cause)
	}
	require.NoError(t, target.importGame("\ufeff"+strings.ReplaceAll(file, "\n", "\r\n")))
}

func TestImportThatIsInterruptedCanBeRunAgain(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	source := newMover(t, redis.URL(), "source")
	require.NoError(t, source.importCSV("a", numberedCSV(1200)))
	require.NoError(t, source.importCSV("b", numberedCSV(3)))
	file := source.export()
	want := gameAnswers(startServer(t, redis.URL(), "--game=source", "--no-demo"))

	// Each interrupts an import that goes through the proxy, and says what that import must answer.
	for game, interrupt := range map[string]func(*redistest.Proxy, context.CancelFunc) (cause string){
		"cancelled": func(_ *redistest.Proxy, cancel context.CancelFunc) string { cancel(); return "canceled" },
		"cut-off": func(proxy *redistest.Proxy, _ context.CancelFunc) string {
			proxy.Refuse()
			proxy.Cut()
			return "line"
		},
		"half-installed": func(*redistest.Proxy, context.CancelFunc) string {
			// Installing the second board is the first thing to look at this key, and fails on its type.
			require.NoError(t, redis.Client().Set(t.Context(), "pb:{half-installed}:seasons:b", 1, 0).Err())
			return "running it again"
		},
	} {
		proxy := redistest.NewProxy(t, redis.Addr)
		ctx, cancel := context.WithCancel(t.Context())
		var cause string
		err := transfer.ImportGame(ctx, newMover(t, proxy.URL(), game).game, strings.NewReader(file), atRow(700, func() { cause = interrupt(proxy, cancel) }))
		cancel()
		require.ErrorContains(t, err, cause, game)
		require.NoError(t, redis.Client().Del(t.Context(), "pb:{half-installed}:seasons:b").Err())

		s := startServer(t, redis.URL(), "--game="+game, "--no-demo")
		assert.Equal(t, game == "half-installed", s.get("/api/boards/a").Status == http.StatusOK, game)
		require.NoError(t, newMover(t, redis.URL(), game).importGame(file))
		assert.Equal(t, want, gameAnswers(s), game)
	}
	assert.Empty(t, redis.Client().Keys(t.Context(), "*import*").Val())
}

func TestImportRespectsWhatHappensWhileItReads(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	source, target := newMover(t, redis.URL(), "source"), newMover(t, redis.URL(), "default")
	require.NoError(t, source.importCSV("big", numberedCSV(600)))
	file, s := source.export(), startServer(t, redis.URL())
	importWhile := func(act func()) error {
		return transfer.ImportGame(t.Context(), target.game, strings.NewReader(file), atRow(600, act))
	}

	require.ErrorContains(t, importWhile(func() {
		s.admin(http.MethodPut, "/api/boards/early", nil)
		s.admin(http.MethodPost, "/api/boards/early/scores", object{"playerId": "a", "score": 1})
	}), "already has scores, on the board early")
	assert.Equal(t, []string{"a:1"}, s.ranking("early"))
	s.admin(http.MethodDelete, "/api/boards/early", nil)

	require.ErrorContains(t, importWhile(func() {
		require.Error(t, newMover(t, redis.URL(), "default").importCSV("other", "name,score\n"))
	}), "another import")

	require.NoError(t, importWhile(func() { s.admin(http.MethodPut, "/api/bans/p7", nil) }))
	assert.EqualValues(t, 599, s.get("/api/boards/big").Get("total").Int())
}

func TestExportHasEachRowOnceWhileScoresMove(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	s, source := startServer(t, redis.URL()), newMover(t, redis.URL(), "default")
	s.admin(http.MethodPut, "/api/boards/big", object{"operator": "last"})
	require.NoError(t, source.importCSV("big", numberedCSV(4000)))

	var file bytes.Buffer
	require.NoError(t, source.exportTo(&file, atRow(1500, func() {
		for i := 0; i < 4000; i += 40 {
			s.admin(http.MethodPost, "/api/boards/big/scores", object{"playerId": fmt.Sprint("p", i), "score": 4000 - i})
			s.admin(http.MethodPost, "/api/boards/big/scores", object{"playerId": fmt.Sprint("new", i), "score": i})
		}
	})))
	times := map[string]int{}
	for line := range bytes.Lines(file.Bytes()) {
		times[gjson.GetBytes(line, "row.playerId").Str]++
	}
	for i := range 4000 {
		require.Equal(t, 1, times[fmt.Sprint("p", i)], i)
	}

	err := source.exportTo(io.Discard, atRow(1, func() { s.admin(http.MethodDelete, "/api/boards/big", nil) }))
	require.ErrorContains(t, err, "dropped while it was being read")
}

func TestExportAndImportCommands(t *testing.T) {
	t.Parallel()
	from, to, folder := newMachine(t), newMachine(t), t.TempDir()
	sheet, file := filepath.Join(folder, "cup.csv"), filepath.Join(folder, "game.jsonl")
	require.NoError(t, os.WriteFile(sheet, []byte("Name;Country;Score\nmia;SE;5\n"), 0o600))
	assert.Equal(t, "Created the board cup, with the operator best and the order desc.\n"+
		"Left out the columns [\"Country\"].\nImported 1 row into season 1 of cup.\n", from.succeeds("import", sheet, "--board=cup"))
	from.serve()

	require.NoError(t, os.WriteFile(file, []byte("older"), 0o644))
	assert.Contains(t, from.fails("export", file, "--board=nothing"), "no such board")
	assert.Contains(t, from.fails("export", sheet), "--board")
	assert.Contains(t, from.fails("export", file, "--season=1"), "--board")
	assert.Contains(t, from.fails("export", folder), "plain file")
	kept, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, "older", string(kept))
	entries, err := os.ReadDir(folder)
	require.NoError(t, err)
	assert.Len(t, entries, 2)

	assert.Contains(t, from.succeeds("export", file), "5 boards, 1 row and 0 bans")
	written, err := os.Stat(file)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), written.Mode())

	piped, err := from.command("export", "-").Output()
	require.NoError(t, err)
	importing := to.command("import", "-")
	importing.Stdin = bytes.NewReader(piped)
	require.NoError(t, importing.Run())
	assert.Contains(t, to.succeeds("export", "-", "--board=cup"), "\n1,mia,mia,5,")
}

func TestExportThatEndsASeasonLeavesItsWebhook(t *testing.T) {
	t.Parallel()
	receiver, redis := newHookReceiver(t, acceptHook), redistest.Start(t)
	s := startServer(t, redis.URL(), receiver.flags()...)
	causeJoinEvents(s, "p", 1)
	awaitHookBacklog(s, 0)
	require.NoError(t, s.stop())
	require.NoError(t, redis.Client().Do(t.Context(), "ZADD", "pb:{default}:season-ends", 1, "daily").Err())

	assert.Contains(t, newMachine(t).succeeds("export", "-", "--redis-url="+redis.URL()), `"ended":[{"id":1,`)
	startServer(t, redis.URL(), receiver.flags()...)
	assert.Equal(t, "daily", receiver.await("season.ended").Get("data.board").Str)
}

func TestMovingAGameAndItsWebhooksWorkInACluster(t *testing.T) {
	t.Parallel()
	receiver, cluster := newHookReceiver(t, acceptHook), redistest.StartCluster(t)
	source := newMover(t, cluster.URL(), "source")
	require.NoError(t, source.importCSV("cup", numberedCSV(2)))
	require.NoError(t, newMover(t, cluster.URL(), "default").importGame(source.export()))

	s := startServer(t, cluster.URL(), receiver.flags()...)
	s.admin(http.MethodPost, "/api/boards/cup/reset", nil)
	assert.Equal(t, []string{"p1:1", "p0:0"}, rowsOf(receiver.await("season.ended").Get("data.ranks")))
	awaitHookBacklog(s, 0)
}
