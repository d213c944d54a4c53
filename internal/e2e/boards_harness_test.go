package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// defineBoard creates or changes a board.
func (s *server) defineBoard(name string, definition object) response {
	s.t.Helper()
	return s.admin(http.MethodPut, "/api/boards/"+name, definition)
}

// score submits as the admin. A player who has no other name is shown by their id.
func (s *server) score(board, playerID string, score int64) response {
	s.t.Helper()
	return s.admin(http.MethodPost, "/api/boards/"+board+"/scores", object{"playerId": playerID, "score": score})
}

func (s *server) endSeason(board string) response {
	s.t.Helper()
	return s.admin(http.MethodPost, "/api/boards/"+board+"/reset", nil)
}

// rowsAt returns the ranks of any read as "nickname:score".
func (s *server) rowsAt(path string) []string {
	s.t.Helper()
	return rowsOf(s.admin(http.MethodGet, path, nil).Get("ranks"))
}

// subscribeTo returns the first RankUpdate of a board.
func (c *client) subscribeTo(board string) gjson.Result {
	c.t.Helper()
	c.send("Subscribe", object{"board": board, "id": board})
	return c.awaitWhere("RankUpdate", func(update gjson.Result) bool { return update.Get("id").Str == board })
}

// awaitPlace waits for a Standing with this rank, 0 for none, and score.
func (c *client) awaitPlace(board string, rank, score int64) gjson.Result {
	c.t.Helper()
	return c.awaitWhere("Standing", func(standing gjson.Result) bool {
		return standing.Get("board").Str == board && standing.Get("rank").Int() == rank && standing.Get("score").Int() == score
	})
}

// assertRefusal checks an error reply's status, its code, and that its message names the cause.
func assertRefusal(t *testing.T, reply response, status int, code, cause string) {
	t.Helper()
	require.Equal(t, status, reply.Status, reply.Body)
	assert.Equal(t, code, reply.Get("code").Str)
	assert.Contains(t, reply.Get("message").Str, cause)
}
