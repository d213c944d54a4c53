package notify

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strconv"
	"strings"

	"pulseboard/internal/store"
	"pulseboard/leaderboard"
)

// event is one entry of an event stream, as events.lua wrote it.
type event struct {
	entryID string
	fields  map[string]string
	isRetry bool
}

func parseEvents(entries store.Reply, isRetry bool) []event {
	events := make([]event, len(entries))
	for i := range entries {
		events[i] = event{entries.List(i).Text(0), entries.List(i).List(1).Fields(), isRetry}
	}
	return events
}

// webhookID is the same on every server and at every attempt, and differs between streams and games.
func (e event) webhookID(streamKey string) string {
	sum := sha256.Sum256([]byte(streamKey + e.entryID))
	return "msg_" + hex.EncodeToString(sum[:16])
}

func (e event) time(field string) store.Time {
	ms, _ := strconv.ParseInt(e.fields[field], 10, 64) // scripts write only digits
	return store.Time(ms)
}

func (e event) body() ([]byte, error) {
	data, scores := map[string]any{}, map[string]json.Number{}
	for name, value := range e.fields {
		switch board, isScore := strings.CutPrefix(name, "score:"); {
		case isScore:
			scores[board] = json.Number(value)
		case name == "score" || name == "season" || name == "total":
			data[name] = json.Number(value)
		case name == "loginTime":
			data[name] = e.time(name)
		case name == "board" || name == "playerId" || name == "nickname" || name == "reason":
			data[name] = value
		}
	}
	switch e.fields["type"] {
	case "player.left":
		data["scores"] = scores
	case "season.ended":
		var season leaderboard.Season
		if err := json.Unmarshal([]byte(e.fields["season"]), &season); err != nil {
			return nil, err
		}
		data["season"], data["startsAt"], data["endsAt"] = season.ID, season.StartsAt, season.EndsAt
		data["ranks"] = leaderboard.ParseRows(e.fields["ids"], e.fields["rows"], 1, season.EndsAt)
	}
	return json.Marshal(struct {
		Type      string         `json:"type"`
		Timestamp store.Time     `json:"timestamp"`
		Data      map[string]any `json:"data"`
	}{e.fields["type"], e.time("at"), data})
}
