package api

import (
	"encoding/json"
	"math/big"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"pulseboard/internal/refusal"
	"pulseboard/leaderboard"
)

// FuzzMessage holds the decoder against encoding/json and exact arithmetic.
func FuzzMessage(f *testing.F) {
	for _, seed := range []string{
		``, `null`, `[]`, `{}`, `{"type":`, `{"type":"a"}x`, "\ufeff {}", "{\"id\":\"\xff\"}",
		`{"type":"NewUser","nickname":"\ud83d\ude00 \"mia\"","id":7}`, `{"type":"UserClick","id":"a\\"}`,
		`{"t\u0079pe":"a","type":"b"}`, `{"type":7,"id":[1]}`, `{"nickname":"\ud800"}`,
		`{"score":9007199254740991}`, `{"score":-9007199254740992}`, `{"score":1e3}`, `{"score":1.5}`, `{"score":"NaN"}`,
		`{"score":1e400}`, `{"score":1e-400}`, `{"score":1e-999999999999}`, `{"score":9007199254740990.5}`, `{"score":-0.0}`,
		`{"metadata":{"a": [1, "]"]}}`, `{"metadata":"` + strings.Repeat("m", 1023) + `"}`,
		`{"a":"` + strings.Repeat("[", 40) + `"}`,
		strings.Repeat(`{"a":`, 32) + "1" + strings.Repeat("}", 32), strings.Repeat(`{"a":`, 33) + "1" + strings.Repeat("}", 33),
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		text := strings.TrimPrefix(string(data), "\ufeff")
		fields, depth := decodeSlowly(text)
		request, err := parseMessage(data)
		if fields == nil || depth > maxJSONDepth {
			require.True(t, refusal.Is(err, refusal.BadMessage))
			return
		}
		require.NoError(t, err)

		for _, name := range []string{"type", "nickname"} {
			checkText(t, request, name, fields[name])
		}
		checkScore(t, request, fields["score"])
		// Both are copied into frames as they are.
		id, _ := request.requestID()
		metadata, _ := request.metadata()
		for copied, limit := range map[string]int{id: maxRequestIDBytes, metadata: leaderboard.MaxMetadataBytes} {
			require.True(t, copied == "" || json.Valid([]byte(copied)) && utf8.ValidString(copied) && len(copied) <= limit, copied)
		}
	})
}

// decodeSlowly returns the first value of each field and the depth, or nil if the text is not one JSON object.
func decodeSlowly(text string) (fields map[string]json.Token, deepest int) {
	if !json.Valid([]byte(text)) || strings.TrimSpace(text)[0] != '{' {
		return nil, 0
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	fields = map[string]json.Token{}
	var name json.Token
	for depth := 0; ; {
		token, err := decoder.Token()
		if err != nil {
			return fields, deepest
		}
		if depth == 1 && name == nil {
			name = token
		} else if depth == 1 {
			if _, seen := fields[name.(string)]; !seen {
				fields[name.(string)] = token
			}
			name = nil
		}
		switch token {
		case json.Delim('{'), json.Delim('['):
			depth++
		case json.Delim('}'), json.Delim(']'):
			depth--
		}
		deepest = max(deepest, depth)
	}
}

func checkText(t *testing.T, request message, name string, value json.Token) {
	got, err := request.text(name)
	want, isText := value.(string)
	require.Equal(t, isText || value == nil, err == nil)
	// The two decoders mend broken text differently, and the nickname rule refuses either result.
	if strings.ContainsRune(want, utf8.RuneError) {
		require.True(t, strings.ContainsRune(got, utf8.RuneError))
	} else {
		require.Equal(t, want, got)
	}
}

func checkScore(t *testing.T, request message, value json.Token) {
	got, err := request.score("score")
	number, _ := value.(json.Number)
	_, exponent, _ := strings.Cut(strings.ToLower(string(number)), "e")
	if len(exponent) > 4 {
		digits, _, _ := strings.Cut(strings.ToLower(string(number)), "e")
		require.True(t, err != nil || len(strings.TrimLeft(exponent, "+-0")) <= 4 || strings.Trim(digits, "-0.") == "")
		return
	}
	exact, isNumber := new(big.Rat).SetString(string(number))
	if !isNumber || len(number) > maxNumberBytes || !exact.IsInt() || exact.Num().CmpAbs(big.NewInt(leaderboard.MaxScore)) > 0 {
		require.Error(t, err)
		return
	}
	require.NoError(t, err)
	require.Equal(t, exact.Num().Int64(), got)
}
