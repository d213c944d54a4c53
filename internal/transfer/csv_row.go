package transfer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"pulseboard/internal/store"
	"pulseboard/leaderboard"
	"pulseboard/presence"
)

// A spreadsheet may show 1200 as 1 200 or 1200,00. But 1,200 and 1.000 read two ways, and 1.2E+3 may have been rounded.
var (
	wholeNumber = regexp.MustCompile(`^([-+]?(?:\d+|\d{1,3}(?: \d{3})+))(?:[.,]00?)?$`)
	plainSigns  = strings.NewReplacer("\u2212", "-", "\u00a0", " ", "\u202f", " ")
)

// Times without a zone are UTC. Layouts such as 01/02/2027 are left out, because they read two ways.
var timeLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z07", "2006-01-02T15:04:05",
	time.DateTime, "2006-01-02 15:04", time.DateOnly, "2006/1/2 15:04:05", "2006/1/2", "2 Jan 2006", "Jan 2, 2006",
}

func isBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

func (l layout) parseRow(cells []string) (row leaderboard.Entry, err error) {
	if len(cells) > len(l.cells) && !isBlank(cells[len(l.cells):]) {
		return row, fmt.Errorf("it has %d cells and the header has %d: put quotes around a cell that holds %q", len(cells), len(l.cells), l.separator)
	}
	if slices.ContainsFunc(cells, func(cell string) bool { return !utf8.ValidString(cell) }) {
		return row, errors.New("it is not UTF-8 text: save the file as CSV UTF-8")
	}
	cell := func(field string) string {
		if i, has := l.columns[field]; has && i < len(cells) {
			return fromCell(cells[i])
		}
		return ""
	}

	row.PlayerID, row.Nickname = cell("playerId"), cmp.Or(cell("nickname"), cell("playerId"))
	if !l.has("playerId") {
		row.PlayerID = row.Nickname
	}
	var nicknameErr, scoreErr, timeErr, guestErr, metadataErr error
	if !l.has("playerId") || row.Nickname != row.PlayerID { // any id may stand in for a name
		nicknameErr = presence.CheckNickname(row.Nickname)
	}
	row.Score, scoreErr = parseScore(cell("score"))
	row.Time, timeErr = parseTime(cell("time"))
	row.Guest, guestErr = parseGuest(cell("guest"))
	row.Metadata, metadataErr = parseMetadata(cell("metadata"))
	return row, cmp.Or(nicknameErr, scoreErr, timeErr, guestErr, metadataErr)
}

func parseScore(text string) (int64, error) {
	if text == "" {
		return 0, errors.New("the score is missing")
	}
	parts := wholeNumber.FindStringSubmatch(plainSigns.Replace(text))
	if parts == nil {
		return 0, fmt.Errorf("the score %.40q is not a plain whole number: format the column with no decimals, separators or exponent", text)
	}
	score, err := strconv.ParseInt(strings.ReplaceAll(parts[1], " ", ""), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("the score must be within ±%d", leaderboard.MaxScore)
	}
	return score, nil
}

func parseTime(text string) (store.Time, error) {
	if text == "" {
		return 0, nil
	}
	for _, layout := range timeLayouts {
		if parsed, err := time.Parse(layout, text); err == nil {
			return store.Time(parsed.UnixMilli()), nil
		}
	}
	return 0, fmt.Errorf("the time %.40q is not written like 2027-01-31 or 2027-01-31T18:30:00Z: rewrite the column, or rename it to leave it out", text)
}

func parseGuest(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "y", "1":
		return true, nil
	case "false", "no", "n", "0", "":
		return false, nil
	}
	return false, fmt.Errorf("guest is %.40q, and must be true or false", text)
}

func parseMetadata(text string) (string, error) {
	if text == "" || text == "null" {
		return "", nil
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(text)); err != nil {
		return "", fmt.Errorf("the metadata %.40q is not JSON: rewrite the column, or rename it to leave it out", text)
	}
	return compact.String(), nil
}
