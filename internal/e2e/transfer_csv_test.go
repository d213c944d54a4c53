package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"pulseboard/internal/redistest"
	"pulseboard/internal/transfer"
	"pulseboard/leaderboard"
)

func TestCSVKeepsNamesAsTextAndComesBackUnchanged(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	s := startServer(t, redis.URL())
	for _, board := range []string{"from", "to"} {
		s.admin(http.MethodPut, "/api/boards/"+board, object{"order": "asc"})
	}
	for i, name := range []string{"=1+1", "007", "'=x", `a,"b"`, " spaced ", "小明😀", "cheat"} {
		s.admin(http.MethodPost, "/api/boards/from/scores", object{"playerId": name, "nickname": name, "score": -i / 2, "metadata": object{"n": name}})
	}
	s.admin(http.MethodPut, "/api/bans/cheat", nil)

	download := s.admin(http.MethodGet, "/api/boards/from/csv?season=1", nil)
	assert.Equal(t, "text/csv; charset=utf-8", download.Header.Get("Content-Type"))
	assert.Contains(t, download.Header.Get("Content-Disposition"), `"from-season-1.csv"`)
	for _, part := range []string{"\ufeffrank,playerId,nickname,score,time,guest,metadata\n1,' spaced ,", "\n5,'=1+1,'=1+1,0,", "\n6,'007,'007,0,"} {
		assert.Contains(t, download.Body, part)
	}
	assert.NotContains(t, download.Body, "cheat")

	require.NoError(t, newMover(t, redis.URL(), "default").importCSV("to", download.Body))
	ranks := func(board string) string {
		return clickIntervalField.ReplaceAllString(s.get("/api/boards/"+board).Get("ranks").Raw, "")
	}
	assert.Equal(t, ranks("from"), ranks("to"))

	assert.Equal(t, http.StatusUnauthorized, s.get("/api/boards/from/csv").Status)
	for _, missing := range []string{"nothing/csv", "from/csv?season=2"} {
		assert.Equal(t, http.StatusNotFound, s.request(adminKey, http.MethodGet, "/api/boards/"+missing, nil).Status)
	}
}

func TestCSVOfABoardTooLargeToSortInMemoryIsInRankOrder(t *testing.T) {
	t.Parallel()
	const rows = 51_000
	redis := redistest.Start(t)
	s := startServer(t, redis.URL())
	require.NoError(t, newMover(t, redis.URL(), "default").importCSV("big", numberedCSV(rows)))

	lines := strings.Split(strings.TrimSpace(s.admin(http.MethodGet, "/api/boards/big/csv", nil).Body), "\n")[1:]
	require.Len(t, lines, rows)
	for i, line := range lines {
		require.True(t, strings.HasPrefix(line, fmt.Sprintf("%d,p%d,", i+1, rows-1-i)), line)
	}
}

func TestCSVImportTakesFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	s, m := startServer(t, redis.URL()), newMover(t, redis.URL(), "default")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("name\tscore\r\nZoë\t1200\r\nAl\t1200\r\nBo\t-3\r\n")
	require.NoError(t, err)
	for board, file := range map[string]string{
		"plain":      "nickname,score\nBo,-3\nZoë,1200\nAl,1200",
		"semicolons": "\ufeffsep=;\r\nSCORE;Nickname\r\n1\u00a0200,00;Zoë\r\n1200;Al\r\n\u22123;Bo\r\n",
		"tabs":       "Note\tPlayer ID\tUser name\tPoints\n\t1\tZoë\t1200\n\t2\tAl\t1200.0\nx\t3\tBo\t-3\n",
		"title":      "Scores of \"May\", by name\n\n,,\nname,score,\n\nZoë,1200,\n,,\nAl,+1200,,\nBo,-3\n\n",
		"padded":     "name , score, time\n \"Zoë\", 1200 , 2027-01-01\nAl ,1200,2027/1/2\nBo,-3,2027-01-01T10:00:00+0100\n",
		"utf16":      utf16,
	} {
		require.NoError(t, m.importCSV(board, file), board)
		assert.Equal(t, []string{"Zoë:1200", "Al:1200", "Bo:-3"}, s.ranking(board), board)
	}
	assert.Equal(t, "2027-01-01T09:00:00.000Z", s.get("/api/boards/padded/players/Bo").Get("ClickTime").Str)
}

func TestCSVImportNamesTheLineAndWritesNothing(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	m := newMover(t, redis.URL(), "default")
	for file, cause := range map[string]string{
		"mia,5\n":                              "no header",
		"name,score\n\n":                       "no rows",
		"name,score\rmia,5\r":                  "carriage return",
		"PK\x03\x04":                           "workbook",
		"name,score,Score\n":                   "line 1: two columns",
		"Title\nname,score\n\nmia,1.5\n":       `line 4: the score "1.5"`,
		"name;score\nmia;1.000\n":              `line 2: the score "1.000"`,
		"name,score\nmia,1,200\n":              "line 2: it has 3 cells",
		"name,score\nmia\n":                    "line 2: the score is missing",
		"name,score\nmia,9007199254740992\n":   "line 2: the score must be within",
		"name,score\nZo\xeb,5\n":               "line 2: it is not UTF-8",
		"name,score\n\"a\nb\",5\n":             "line 2: the nickname holds a line break",
		"name,score\n\"mia,5\nzed,6\n":         "line 2: a quotation mark",
		"id,name,score\n,mia,5\n":              "line 2: the player id is empty",
		"name,score,time\nmia,5,01/02/2027\n":  `line 2: the time "01/02/2027"`,
		"name,score,metadata\nmia,5,{oops}\n":  "line 2: the metadata",
		"name,score,guest\nmia,5,maybe\n":      `line 2: guest is "maybe"`,
		"name,score\nmia,5\nzed,6\nTotal,11\n": `line 4: "Total" is the sum`,
		"name,score\nmia,5\nmia,5\n":           `line 3: the player "mia" is also on line 2`,
		numberedCSV(700) + "p0,1\n":            `line 702: the player "p0" is also on line 2`,
	} {
		require.ErrorContains(t, m.importCSV("cup", file), cause)
		require.Empty(t, redis.Client().Keys(t.Context(), "*").Val(), cause)
	}
}

func TestCSVImportFillsOnlyAnEmptySeasonOfALastingBoard(t *testing.T) {
	t.Parallel()
	const file = "name,score\nmia,5\ncheat,9\n"
	redis := redistest.Start(t)
	proxy := redistest.NewProxy(t, redis.Addr)
	s, m := startServer(t, redis.URL()), newMover(t, proxy.URL(), "default")
	importInto := func(into leaderboard.Query, tally *transfer.Tally) error {
		_, err := transfer.ImportCSV(t.Context(), m.game, into, strings.NewReader(file), tally)
		return err
	}
	s.admin(http.MethodPut, "/api/bans/cheat", nil)
	s.admin(http.MethodPut, "/api/boards/cup", object{"max": 10})
	s.admin(http.MethodPost, "/api/boards/cup/reset", nil)

	require.ErrorContains(t, m.importCSV("live", file), "live board")
	require.ErrorContains(t, m.importCSV("cup", "name,score\nmia,11\n"), "line 2: the score 11 is above the board's max")
	require.ErrorContains(t, importInto(leaderboard.Query{Board: "cup", Season: 3}, &transfer.Tally{}), "no such season")
	require.ErrorContains(t, importInto(leaderboard.Query{Board: "cup"}, atRow(1, func() {
		s.admin(http.MethodPost, "/api/boards/cup/scores", object{"playerId": "first", "score": 1})
	})), "nothing was imported")
	require.ErrorContains(t, m.importCSV("cup", file), "already has rows")
	assert.Equal(t, []string{"first:1"}, s.ranking("cup"))

	// The staging script runs twice, and must not take its own rows for repeated players.
	dropped := proxy.DropReply("pcheat")
	require.NoError(t, importInto(leaderboard.Query{Board: "cup", Season: 1}, &transfer.Tally{}))
	<-dropped
	assert.Equal(t, []string{"mia:5"}, rowsOf(s.get("/api/boards/cup?season=1").Get("ranks")))
	s.admin(http.MethodDelete, "/api/bans/cheat", nil)
	assert.Equal(t, []string{"cheat:9", "mia:5"}, rowsOf(s.get("/api/boards/cup?season=1").Get("ranks")))
}
