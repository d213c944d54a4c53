package leaderboard

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"pulseboard/internal/store"
	"pulseboard/presence"
)

// Row is one player's place on a board, with its fields in the protocol's order.
type Row struct {
	Rank          int64           `json:"rank"`
	PlayerID      string          `json:"playerId"`
	Nickname      string          `json:"nickname"`
	Score         int64           `json:"score"`
	ClickTime     store.Time      `json:"ClickTime"`
	ClickInterval int64           `json:"ClickInterval"`
	Metadata      json.RawMessage `json:"metadata,omitempty"`
	Guest         bool            `json:"-"`
}

// At returns the row with its ClickInterval counted up to a moment.
func (r Row) At(now store.Time) Row {
	r.ClickInterval = int64(max(0, now.Sub(r.ClickTime)) / time.Second)
	return r
}

func newRow(id, label, metadata string, score int64, clickTime store.Time) Row {
	player := presence.FromLabel(id, label)
	row := Row{PlayerID: id, Nickname: player.Nickname, Guest: player.Guest, Score: score, ClickTime: clickTime}
	if metadata != "" {
		row.Metadata = json.RawMessage(metadata)
	}
	return row
}

// parseRow reads the stored form that boards.lua describes.
func parseRow(id, stored string) Row {
	_, rest, _ := strings.Cut(stored, " ")
	scoreText, rest, _ := strings.Cut(rest, " ")
	timeText, rest, _ := strings.Cut(rest, " ")
	label, metadata, _ := strings.Cut(rest, "\n")
	score, _ := strconv.ParseInt(scoreText, 10, 64)
	clickTime, _ := strconv.ParseInt(timeText, 10, 64)
	return newRow(id, label, metadata, score, store.Time(clickTime))
}

// ParseRows reads ids and stored rows, each joined by NUL, and ranks them from first on.
func ParseRows(ids, stored string, first int64, now store.Time) []Row {
	if ids == "" {
		return []Row{}
	}
	rows := make([]Row, 0, strings.Count(ids, "\x00")+1)
	for id := range strings.SplitSeq(ids, "\x00") {
		var text string
		text, stored, _ = strings.Cut(stored, "\x00")
		row := parseRow(id, text).At(now)
		row.Rank = first + int64(len(rows))
		rows = append(rows, row)
	}
	return rows
}
