package presence

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"pulseboard/internal/refusal"
)

const (
	maxGuestCharacters = 24
	maxNicknameBytes   = 1024 // room for 24 of the longest emoji
	maxStackedMarks    = 6    // more than any script needs; more would paint over other rows
	// The longest emoji has 10. A longer chain counts as one character, but is drawn as many.
	maxJoinedRunes = 12
	// These are symbols to Unicode, but draw nothing: the braille blank, the object placeholder and the null notehead.
	blankSymbols = "\u2800\ufffc\U0001d159"
)

// GuestNickname checks a name that a guest typed, and returns it without extra spaces.
func GuestNickname(typed string) (string, error) {
	if err := CheckNickname(typed); err != nil {
		return "", err
	}
	nickname := collapseSpaces(typed)
	if !strings.ContainsFunc(Fold(nickname), func(r rune) bool { return r != ' ' && !unicode.IsMark(r) }) {
		return "", invalidNickname("has no visible character")
	}
	count := 0
	for characters := uniseg.NewGraphemes(nickname); characters.Next(); count++ {
		if len(characters.Runes()) > maxJoinedRunes {
			return "", invalidNickname("joins more than %d code points into one character", maxJoinedRunes)
		}
	}
	if count > maxGuestCharacters {
		return "", invalidNickname("has %d characters, and the limit is %d", count, maxGuestCharacters)
	}
	return nickname, nil
}

// CheckNickname holds the rules for every name, also one that a game's backend chose.
func CheckNickname(nickname string) error {
	if nickname == "" {
		return invalidNickname("is empty")
	}
	if len(nickname) > maxNicknameBytes {
		return invalidNickname("is longer than %d bytes", maxNicknameBytes)
	}
	marks := 0
	for _, r := range nickname {
		switch {
		case r == utf8.RuneError:
			return invalidNickname("is not valid UTF-8")
		case unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp):
			return invalidNickname("holds a line break or control character (%U)", r)
		case overridesDirection(r):
			return invalidNickname("holds a character that changes the direction of text (%U)", r)
		case unicode.IsMark(r):
			marks++
		case !isInvisible(r):
			marks = 0
		}
		if marks > maxStackedMarks {
			return invalidNickname("stacks more than %d combining marks on one character", maxStackedMarks)
		}
	}
	return nil
}

// SameNickname reports whether a text that nobody has checked folds to a known name.
// Folding is slow on some input, so a text far longer than the name is not tried.
func SameNickname(text, nickname string) bool {
	return text == nickname || len(text) <= len(nickname)+4*maxGuestCharacters && Fold(text) == Fold(nickname)
}

// Fold gives two names the same text if they differ only in case, width, invisible characters or extra spaces.
func Fold(nickname string) string {
	visible := strings.Map(func(r rune) rune {
		switch {
		case strings.ContainsRune(blankSymbols, r):
			return ' '
		case isInvisible(r):
			return -1
		}
		return r
	}, norm.NFKD.String(nickname))
	// Folding alone swaps the two cases of Cherokee.
	return collapseSpaces(norm.NFKC.String(strings.ToLower(cases.Fold().String(visible))))
}

func isInvisible(r rune) bool {
	return r > unicode.MaxASCII &&
		unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// The left-to-right and right-to-left marks are allowed: they affect only their neighbours.
func overridesDirection(r rune) bool {
	return '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
}

func collapseSpaces(text string) string { return strings.Join(strings.Fields(text), " ") }

func invalidNickname(cause string, args ...any) error {
	return refusal.New(refusal.NicknameInvalid, "the nickname "+cause, args...)
}
