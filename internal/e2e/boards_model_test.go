package e2e

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

type modelRow struct {
	id, metadata     string
	score, reachedAt int64
}

// boardModel is the rules of a board, written the slow and obvious way.
type boardModel struct {
	operator, order string
	seasons         []map[string]modelRow
	banned          map[string]bool
	clock           int64
}

func (m *boardModel) current() map[string]modelRow { return m.seasons[len(m.seasons)-1] }

// compare is negative if a is the better score.
func (m *boardModel) compare(a, b int64) int {
	if m.order == "asc" {
		return cmp.Compare(a, b)
	}
	return cmp.Compare(b, a)
}

// submit returns the code of the refusal, if any.
func (m *boardModel) submit(id string, score int64, metadata string) string {
	old, exists := m.current()[id]
	if m.operator == "sum" {
		score += old.score
	}
	m.clock++
	switch {
	case m.banned[id]:
		return "banned"
	case score > maxExactScore || score < -maxExactScore:
		return "score_out_of_range"
	case exists && m.operator == "best" && m.compare(score, old.score) >= 0:
	case exists && score == old.score:
		m.current()[id] = modelRow{id, metadata, score, old.reachedAt}
	default:
		m.current()[id] = modelRow{id, metadata, score, m.clock}
	}
	return ""
}

// ranking gives a season's rows in the form of modelView, and each player's rank.
func (m *boardModel) ranking(season map[string]modelRow) (rows []string, rankOf map[string]int) {
	var shown []modelRow
	for id, row := range season {
		if !m.banned[id] {
			shown = append(shown, row)
		}
	}
	slices.SortFunc(shown, func(a, b modelRow) int {
		return cmp.Or(m.compare(a.score, b.score), cmp.Compare(a.reachedAt, b.reachedAt))
	})
	rows, rankOf = []string{}, map[string]int{}
	for i, row := range shown {
		rows, rankOf[row.id] = append(rows, fmt.Sprintf("[%d,%q,%d,%q]", i+1, row.id, row.score, row.metadata)), i+1
	}
	return rows, rankOf
}

func modelView(rows ...gjson.Result) []string {
	view := []string{}
	for _, row := range rows {
		view = append(view, row.Get("[rank,playerId,score,metadata]").Raw)
	}
	return view
}

// modelScore favours ties and the edges of the range.
func modelScore(random *rand.Rand) int64 {
	sign := 2*random.Int64N(2) - 1
	switch random.IntN(5) {
	case 0:
		return sign * (maxExactScore - random.Int64N(3))
	case 1:
		return sign * random.Int64N(maxExactScore)
	}
	return sign * random.Int64N(3)
}

// modelCheck does the same to a server's board and to the model.
type modelCheck struct {
	*server
	model  boardModel
	random *rand.Rand
}

func (c *modelCheck) step() {
	id := fmt.Sprint("p", c.random.IntN(10))
	switch roll := c.random.IntN(50); {
	case roll == 0:
		c.endSeason("model")
		c.model.seasons = append(c.model.seasons, map[string]modelRow{})
	case roll == 1:
		c.admin(http.MethodDelete, "/api/players/"+id, nil)
		for _, season := range c.model.seasons {
			delete(season, id)
		}
	case roll == 2:
		_, exists := c.model.current()[id]
		require.Equal(c.t, exists, c.request(adminKey, http.MethodDelete, "/api/boards/model/players/"+id, nil).Status == http.StatusNoContent)
		delete(c.model.current(), id)
	case roll == 3:
		c.admin(http.MethodPut, "/api/bans/"+id, nil)
		c.model.banned[id] = true
	case roll < 9:
		c.admin(http.MethodDelete, "/api/bans/"+id, nil)
		delete(c.model.banned, id)
	case roll < 17:
		c.compareReads(c.random.IntN(len(c.model.seasons)), id)
	default:
		c.compareSubmit(id)
	}
}

func (c *modelCheck) compareSubmit(id string) {
	score, metadata := modelScore(c.random), strconv.FormatInt(c.model.clock, 10)
	_, rankBefore := c.model.ranking(c.model.current())
	code := c.model.submit(id, score, metadata)
	reply := c.request(adminKey, http.MethodPost, "/api/boards/model/scores", object{"playerId": id, "score": score, "metadata": metadata})
	require.Equal(c.t, code, reply.Get("code").Str, "%s submitted %d", id, score)
	if code == "" {
		rows, rankOf := c.model.ranking(c.model.current())
		require.Equal(c.t, rows[rankOf[id]-1], modelView(reply.Result)[0], "%s submitted %d", id, score)
		require.EqualValues(c.t, rankBefore[id], reply.Get("previousRank").Int())
	}
}

func (c *modelCheck) compareReads(season int, id string) {
	rows, rankOf := c.model.ranking(c.model.seasons[season])
	read := func(path string) response {
		return c.request(adminKey, http.MethodGet, fmt.Sprintf("/api/boards/model%s&season=%d", path, season+1), nil)
	}
	page := read("?limit=1000")
	require.Equal(c.t, rows, modelView(page.Get("ranks").Array()...))
	require.EqualValues(c.t, len(rows), page.Get("total").Int())

	around := []string{}
	if rank := rankOf[id]; rank > 0 {
		around = rows[max(0, rank-3):min(len(rows), rank+2)]
	}
	require.Equal(c.t, around, modelView(read("/players/"+id+"?around=2").Get("around").Array()...))

	limit := 1 + c.random.IntN(5)
	search := read(fmt.Sprint("/players?limit=", limit))
	require.Equal(c.t, rows[:min(limit, len(rows))], modelView(search.Get("ranks").Array()...))
	require.EqualValues(c.t, len(rows), search.Get("matched").Int())
}

func TestBoardsAgreeWithAModel(t *testing.T) {
	t.Parallel()
	for i, operator := range []string{"sum", "best", "last"} {
		for j, order := range []string{"desc", "asc"} {
			t.Run(operator+" "+order, func(t *testing.T) {
				t.Parallel()
				check := modelCheck{
					server: startAlone(t),
					model:  boardModel{operator: operator, order: order, seasons: []map[string]modelRow{{}}, banned: map[string]bool{}},
					random: rand.New(rand.NewPCG(uint64(i), uint64(j))),
				}
				check.defineBoard("model", object{"operator": operator, "order": order})
				for range 300 {
					check.step()
				}
				for season := range check.model.seasons {
					check.compareReads(season, "p0")
				}
			})
		}
	}
}
