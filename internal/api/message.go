package api

import (
	"bytes"
	"encoding/json"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"pulseboard/internal/refusal"
	"pulseboard/leaderboard"
)

const (
	maxJSONDepth      = 32
	maxRequestIDBytes = 128
	maxNumberBytes    = 64
)

// message is a frame or a body that is known to be one JSON object. Fields are read only when asked for,
// so unknown ones cost nothing. A field that is null counts as absent.
type message string

func parseMessage(data []byte) (message, error) {
	text := strings.TrimLeft(strings.TrimPrefix(string(data), "\ufeff"), " \t\r\n")
	switch {
	case nestsDeeperThan(text, maxJSONDepth):
		return "", badMessage("the JSON nests deeper than %d levels", maxJSONDepth)
	case !gjson.Valid(text):
		return "", badMessage("this is not valid JSON")
	case text[0] != '{':
		return "", badMessage("the JSON must be an object")
	}
	return message(text), nil
}

func nestsDeeperThan(text string, limit int) bool {
	depth, inString := 0, false
	for i := 0; i < len(text) && depth <= limit; i++ {
		switch c := text[i]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\':
			i++
		case inString:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
	}
	return depth > limit
}

func (m message) field(name string) gjson.Result { return gjson.Get(string(m), name) }

// text returns a string field, or "" if it is absent.
func (m message) text(name string) (string, error) {
	value := m.field(name)
	if value.Type != gjson.String && value.Type != gjson.Null {
		return "", badMessage("%s must be a string", name)
	}
	return value.Str, nil
}

func (m message) requiredText(name string) (string, error) {
	text, err := m.text(name)
	if err == nil && text == "" {
		return "", badMessage("%s is missing", name)
	}
	return text, err
}

// requestID returns the id as JSON, ready to be repeated, or "" if there is none.
func (m message) requestID() (string, error) {
	switch id := m.field("id"); {
	case id.Type == gjson.Null:
		return "", nil
	case id.Type != gjson.String && id.Type != gjson.Number, len(id.Raw) > maxRequestIDBytes, !utf8.ValidString(id.Raw):
		return "", badMessage("id must be a number or a string of up to %d bytes", maxRequestIDBytes)
	default:
		return strings.Clone(id.Raw), nil // it may wait in a tally, and should not keep the frame alive
	}
}

// score reads an exact integer. 1e3 and 1000.0 are one; a fraction too small for a float64 is not.
func (m message) score(name string) (int64, error) {
	value := m.field(name)
	if value.Type != gjson.Number || len(value.Raw) > maxNumberBytes {
		return 0, badMessage("%s must be a whole number", name)
	}
	if math.Abs(value.Num) > leaderboard.MaxScore {
		return 0, refusal.New(refusal.ScoreOutOfRange, "%s must be within ±%d", name, leaderboard.MaxScore)
	}
	if score, err := strconv.ParseInt(value.Raw, 10, 64); err == nil {
		return score, nil
	}
	exact, _, err := big.ParseFloat(value.Raw, 10, 4*maxNumberBytes, big.ToNearestEven)
	if err != nil || exact.Cmp(big.NewFloat(math.Trunc(value.Num))) != 0 {
		return 0, badMessage("%s must be a whole number", name)
	}
	return int64(value.Num), nil
}

// metadata returns any JSON value in compact form, or "" if it is absent.
func (m message) metadata() (string, error) {
	value := m.field("metadata")
	if value.Type == gjson.Null {
		return "", nil
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(value.Raw)); err != nil || !utf8.Valid(compact.Bytes()) {
		return "", badMessage("metadata must be JSON in UTF-8")
	}
	if compact.Len() > leaderboard.MaxMetadataBytes {
		return "", badMessage("metadata has %d bytes, and the limit is %d", compact.Len(), leaderboard.MaxMetadataBytes)
	}
	return compact.String(), nil
}
