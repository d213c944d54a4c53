package presence

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pulseboard/internal/refusal"
)

var (
	acceptedNicknames = map[string]string{
		"mia":                    "mia",
		"  mia \u3000 lee\u00a0": "mia lee",
		"Zoe\u0308":              "Zoe\u0308",
		"❤️":                     "❤️",
		"1️⃣":                    "1️⃣",
		"می\u200cخواهم":          "می\u200cخواهم",
		"שלום\u200f":             "שלום\u200f",
		"น้ำ":                    "น้ำ",
		"¯\\_(ツ)_/¯":             "¯\\_(ツ)_/¯",
		longestNickname:          longestNickname,
	}
	longestNickname = strings.Repeat("👩🏽‍❤️‍💋‍👨🏿", 24)

	refusedNicknames = map[string]string{
		"":                                      "is empty",
		"   ":                                   "no visible character",
		"\u200b\u2800\u3164\uffa0\ufe0f":        "no visible character",
		"\u0301":                                "no visible character",
		"\U0001d159":                            "no visible character",
		"\ufffc":                                "no visible character",
		"a\tb":                                  "control character (U+0009)",
		"a\u0085b":                              "control character",
		"a\u2028b":                              "line break",
		"\u202eaim":                             "direction of text (U+202E)",
		"\u2067aim":                             "direction of text",
		"a\xc3":                                 "not valid UTF-8",
		"a" + strings.Repeat("\u0301", 7):       "combining marks",
		"a" + strings.Repeat("\u0301\u200d", 7): "combining marks",
		strings.Repeat("한", 25):                 "has 25 characters",
		strings.Repeat("😀\u200d", 100) + "😀": "into one character",
		strings.Repeat("\u1100", 300):        "into one character",
		"a" + strings.Repeat("\u200b", 400):  "longer than 1024 bytes",
	}
)

func TestGuestNicknameKeepsWhatWasTypedButExtraSpaces(t *testing.T) {
	for typed, want := range acceptedNicknames {
		nickname, err := GuestNickname(typed)
		require.NoError(t, err, "%+q", typed)
		assert.Equal(t, want, nickname)
	}
}

func TestGuestNicknameNamesTheCause(t *testing.T) {
	for typed, cause := range refusedNicknames {
		_, err := GuestNickname(typed)
		assert.ErrorContains(t, err, cause, "%+q", typed)
	}
}

func TestABackendsNicknameMayBeLongerButNotUnsafe(t *testing.T) {
	require.NoError(t, CheckNickname(strings.Repeat("n", 1024)))
	assert.ErrorContains(t, CheckNickname("a\nb"), "line break")
}

func TestFoldJoinsDisguisesAndKeepsOtherNamesApart(t *testing.T) {
	groups := map[string]int{}
	for i, same := range [][]string{
		{"mia", "MIA", " Mia ", "ＭＩＡ", "m\u200bi\u00ada", "mia\u2800", "mia\u3164", "𝐌𝐢𝐚"},
		{"mi a", "mi   a", "mi\u3000a", "mi\u2800a", "mi \u200b a"},
		{"Zo\u00eb", "ZOE\u0308", "zoe\u200d\u0308"},
		{"zoe"},
		{"Straße", "STRASSE", "straẞe"},
		{"ΟΔΟΣ", "οδος", "οδοσ"},
		{"❤️", "❤"},
		{"ガ", "ｶﾞ"},
	} {
		for _, name := range same {
			assert.Equal(t, Fold(same[0]), Fold(name), "%+q", name)
		}
		require.NotContains(t, groups, Fold(same[0]))
		groups[Fold(same[0])] = i
	}
}

func TestFoldIgnoresCaseInEveryScript(t *testing.T) {
	for r := range rune(unicode.MaxRune) {
		if other := unicode.SimpleFold(r); other != r {
			require.Equal(t, Fold(string(r)), Fold(string(other)), "%U and %U", r, other)
		}
	}
}

func FuzzGuestNickname(f *testing.F) {
	for _, seeds := range []map[string]string{acceptedNicknames, refusedNicknames} {
		for typed := range seeds {
			f.Add(typed)
		}
	}
	f.Fuzz(func(t *testing.T, typed string) {
		nickname, err := GuestNickname(typed)
		if err != nil {
			require.True(t, refusal.Is(err, refusal.NicknameInvalid))
			return
		}
		require.True(t, utf8.ValidString(nickname))
		require.LessOrEqual(t, uniseg.GraphemeClusterCount(nickname), maxGuestCharacters)

		// The name goes into a token, and is checked again at every return.
		again, err := GuestNickname(nickname)
		require.NoError(t, err)
		require.Equal(t, nickname, again)

		// Control characters separate the fields that Redis stores.
		folded := Fold(nickname)
		require.NotEmpty(t, folded)
		require.False(t, strings.ContainsFunc(folded+nickname, unicode.IsControl))
		require.Equal(t, folded, Fold(" \u200b"+typed+"\u2800"))
	})
}
