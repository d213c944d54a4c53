package leaderboard

import "pulseboard/internal/refusal"

// tally is a connection's clicks since the last batch. With none it is a heartbeat.
type tally struct {
	connection *Connection
	// The player and profile are as they were when the tally began, so the writer reads nothing that a rename changes.
	playerID, profile string

	clicks      int64
	requests    []clickRequest
	heartbeatID string
}

// clickRequest is a click that carried an id, and which of the tally's clicks it was.
type clickRequest struct {
	position int64
	id       string
}

func (t *tally) args() []any { return []any{t.playerID, t.connection.id, t.profile, t.clicks} }

// refuse reports that the last clicks of the tally did not count, or that its heartbeat did not.
func (t *tally) refuse(cause *refusal.Error, clicks int64) {
	var ids []string
	if t.clicks == 0 && t.heartbeatID != "" {
		ids = append(ids, t.heartbeatID)
	}
	for _, request := range t.requests {
		if request.position > t.clicks-clicks {
			ids = append(ids, request.id)
		}
	}
	t.connection.refused(cause, clicks, ids)
}
