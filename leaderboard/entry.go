package leaderboard

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"pulseboard/internal/store"
	"pulseboard/presence"
)

// As in rows.lua.
const (
	tieWidth = 12
	lastTie  = 1<<(4*tieWidth) - 1
)

// Entry is a row apart from its rank: all that another game needs to give it the same place.
type Entry struct {
	Season   int64      `json:"season"`
	PlayerID string     `json:"playerId"`
	Nickname string     `json:"nickname"`
	Guest    bool       `json:"guest,omitempty"`
	Score    int64      `json:"score"`
	Time     store.Time `json:"time"`
	// Sequence orders equal scores, the lowest first.
	Sequence int64 `json:"sequence"`
	// Metadata is JSON held as text, so that no encoder respells it.
	Metadata string `json:"metadata,omitempty"`
}

// tieOrSequence turns either into the other.
func (s Settings) tieOrSequence(number int64) int64 {
	if s.Order == "desc" {
		return lastTie - number
	}
	return number
}

func (b Board) parseEntry(season int64, id, stored string) Entry {
	row := parseRow(id, stored)
	tie, _ := strconv.ParseInt(stored[:tieWidth], 16, 64)
	return Entry{season, id, row.Nickname, row.Guest, row.Score, row.ClickTime, b.tieOrSequence(tie), string(row.Metadata)}
}

// formatEntry is the reverse of parseEntry.
func (b Board) formatEntry(e Entry) string {
	label := presence.Player{Nickname: e.Nickname, Guest: e.Guest}.Label()
	stored := fmt.Sprintf("%0*x %d %d %s", tieWidth, b.tieOrSequence(e.Sequence), e.Score, int64(e.Time), label)
	if e.Metadata != "" {
		stored += "\n" + e.Metadata
	}
	return stored
}

// check refuses what the stored form of a row cannot hold.
func (e Entry) check() error {
	switch {
	case isBeyondScores(&e.Score):
		return fmt.Errorf("the score must be within ±%d", MaxScore)
	case e.Time <= 0:
		return errors.New("the time must be after the start of 1970")
	case e.Sequence < 0 || e.Sequence > lastTie:
		return errors.New("the sequence is out of range")
	case strings.ContainsFunc(e.Nickname, unicode.IsControl):
		return errors.New("the nickname holds a line break or control character")
	case len(e.Metadata) > MaxMetadataBytes:
		return fmt.Errorf("the metadata has %d bytes, and the limit is %d", len(e.Metadata), MaxMetadataBytes)
	case e.Metadata != "" && (!json.Valid([]byte(e.Metadata)) || !utf8.ValidString(e.Metadata)):
		return errors.New("the metadata is not JSON")
	}
	return presence.CheckID(e.PlayerID)
}

const (
	scoreKeyWidth = 14
	rankKeyWidth  = scoreKeyWidth + tieWidth
)

// rankKey is text that sorts as the board does.
func (b Board) rankKey(e Entry) string {
	if b.Order == "desc" {
		e.Score = -e.Score
	}
	return fmt.Sprintf("%0*x%0*x", scoreKeyWidth, e.Score+MaxScore, tieWidth, e.Sequence)
}
