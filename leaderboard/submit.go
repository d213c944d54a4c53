package leaderboard

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"strconv"
	"strings"

	"pulseboard/presence"
)

// MaxMetadataBytes bounds a row's metadata, as compact JSON.
const MaxMetadataBytes = 1024

// Submission is one score for one board.
type Submission struct {
	Board string
	// Player may have no nickname, which keeps the one that the row has.
	Player presence.Player
	Score  int64
	// Metadata is compact JSON, or empty.
	Metadata string
	// ByAdmin is unset when the player submits for themself.
	ByAdmin bool
	// IdempotencyKey, if set, makes a repeat for the same board and player return the first answer.
	IdempotencyKey string
}

// Submitted is the row after a submission. PreviousRank is nil if there was no row.
type Submitted struct {
	Row
	PreviousRank *int64 `json:"previousRank"`
}

// Submit applies a score and waits until Redis has it.
func (w *Writer) Submit(s Submission) (Submitted, error) {
	var label, keyHash, fingerprint string
	if s.Player.Nickname != "" {
		label = s.Player.Label()
	}
	if s.IdempotencyKey != "" {
		keyHash = digest(s.Board, s.Player.ID, strconv.FormatBool(s.ByAdmin), s.IdempotencyKey)
		fingerprint = digest(strconv.FormatInt(s.Score, 10), s.Metadata)
	}
	reply, err := w.queue.request("submit", s.Player.ID, s.Board, s.Score, label, s.Metadata, s.ByAdmin, keyHash, fingerprint)
	if err != nil {
		return Submitted{}, err
	}
	if reply.Int(4) == 1 {
		s.Metadata = reply.Text(5)
	}
	row := newRow(s.Player.ID, cmp.Or(reply.Text(6), label), s.Metadata, reply.Int(2), reply.Time(3))
	submitted := Submitted{Row: row.At(w.game.store.Now())}
	submitted.Rank = reply.Int(0)
	if previous := reply.Int(1); previous != 0 {
		submitted.PreviousRank = &previous
	}
	return submitted, nil
}

// digest names texts that hold no newline in 128 bits.
func digest(texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\n")))
	return base64.RawURLEncoding.EncodeToString(sum[:16])
}
