package transfer

import (
	"regexp"
	"strings"
	"unicode"
)

// A spreadsheet would run these as a formula, or turn them into a number, a date, a time or a truth value.
var reinterpreted = regexp.MustCompile(`(?i)^(` +
	`[-+=@＝＋－＠].*|true|false|#[a-z/0]+[!?]?|` +
	`[^\pL]*\d[^\pL]*((e[-+]?\d+|[ap]m?)[^\pL]*)?|` +
	`[^\pL]*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[^\pL]*\d[^\pL]*|` +
	`\d+[^\pL]*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)$`)

// needsApostrophe looks past apostrophes that the text has of its own, which is what makes fromCell exact.
func needsApostrophe(text string) bool {
	text = strings.TrimLeft(text, "'")
	return text != strings.TrimFunc(text, unicode.IsSpace) || reinterpreted.MatchString(text)
}

// toCell keeps text as text in a spreadsheet.
func toCell(text string) string {
	if needsApostrophe(text) {
		return "'" + text
	}
	return text
}

// fromCell undoes toCell. Any other cell loses only the spaces around it.
func fromCell(cell string) string {
	if text, marked := strings.CutPrefix(cell, "'"); marked && needsApostrophe(text) {
		return text
	}
	return strings.TrimSpace(cell)
}
