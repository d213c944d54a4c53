package notify

import (
	"slices"
	"time"

	"pulseboard/internal/wire"
	"pulseboard/leaderboard"
)

const (
	// In a larger audience, a rank that only others moved is read once a crowdInterval instead of every round.
	crowdSize        = 100
	crowdInterval    = time.Second
	standingsPerRead = 500
)

// place is a player's rank and score. Rank 0 means no row.
type place struct{ rank, score int64 }

// standing is what a watch knows of its own player's row.
type standing struct {
	playerID   string
	read, told place
	readAt     time.Time
	stale      bool // the board has changed since readAt
}

func (s *standing) hasNews() bool { return s.read != s.told }

func (s *standing) frame(board string) []byte {
	orNull := func(rank int64) *int64 {
		if rank == 0 {
			return nil
		}
		return &rank
	}
	return wire.Message("Standing", "", struct {
		Board        string `json:"board"`
		Rank         *int64 `json:"rank"`
		Score        int64  `json:"score"`
		PreviousRank *int64 `json:"previousRank"`
	}{board, orNull(s.read.rank), s.read.score, orNull(s.told.rank)})
}

// dueStandings are the watches whose player's row a round reads.
type dueStandings []*watch

// pickStandings needs the hub's lock held. again is set if stale ones were put off.
func pickStandings(watches []*watch, boardChanged bool) (due dueStandings, again time.Duration) {
	now := time.Now()
	for _, w := range watches {
		if w.viewer.playerID == "" {
			continue
		}
		s := &w.standing
		if w.wantsStanding {
			*s, w.wantsStanding = standing{playerID: w.viewer.playerID}, false
		}
		s.stale = s.stale || boardChanged
		switch {
		case w.ownRowChanged || s.stale && (len(watches) <= crowdSize || now.Sub(s.readAt) >= crowdInterval):
			w.ownRowChanged, s.stale, s.readAt = false, false, now
			due = append(due, w)
		case s.stale:
			again = retryPause
		}
	}
	return due, again
}

func (due dueStandings) queries(board leaderboard.Query) (queries []leaderboard.Query) {
	for chunk := range slices.Chunk(due, standingsPerRead) {
		ids := make([]string, len(chunk))
		for i, w := range chunk {
			ids[i] = w.standing.playerID
		}
		queries = append(queries, board.Players(ids...))
	}
	return queries
}

// note takes the results of those queries.
func (due dueStandings) note(results []*leaderboard.Result) {
	places := make(map[string]place, len(due))
	for _, result := range results {
		for _, row := range result.Ranks {
			places[row.PlayerID] = place{row.Rank, row.Score}
		}
	}
	for _, w := range due {
		w.standing.read = places[w.standing.playerID]
	}
}
