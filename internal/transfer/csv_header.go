package transfer

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
)

const (
	separators = ",;\t|"
	// Titles and notes may stand above the header.
	maxLinesAboveHeader = 20
)

// headings are what each field's column may be called, in lower case and without spaces or punctuation.
// Where a file has several, the earliest here is taken.
var headings = map[string][]string{
	"playerId": {"playerid", "userid", "ownerid", "id"},
	"nickname": {"nickname", "displayname", "playername", "username", "name", "player"},
	"score":    {"score", "points", "highscore"},
	"time":     {"time", "clicktime"},
	"guest":    {"guest"},
	"metadata": {"metadata"},
}

// layout is what a file's header says.
type layout struct {
	line      int
	separator rune
	cells     []string
	// columns holds the index of each field that the file has.
	columns map[string]int
}

// readLayout consumes the file up to and including its header.
func readLayout(from *bufio.Reader) (layout, error) {
	for number := 1; number <= maxLinesAboveHeader+1; number++ {
		line, err := from.ReadSlice('\n')
		text := strings.TrimRight(string(line), "\r\n")
		switch {
		case strings.HasPrefix(text, "PK\x03\x04"):
			return layout{}, errors.New("this is a workbook, not a CSV file: save the sheet as CSV UTF-8")
		case strings.ContainsRune(text, 0):
			return layout{}, errors.New("the file is not UTF-8 text: save it as CSV UTF-8")
		case strings.ContainsRune(text, '\r'):
			return layout{}, errors.New("the file's lines end in a carriage return alone (CSV for Macintosh): save it as CSV UTF-8")
		}
		for _, separator := range separators {
			if found := parseLayout(text, number, separator); found.has("score") && (found.has("playerId") || found.has("nickname")) {
				return found, found.checkRepeats()
			}
		}
		if errors.Is(err, io.EOF) || errors.Is(err, bufio.ErrBufferFull) {
			break
		}
		if err != nil {
			return layout{}, err
		}
	}
	return layout{}, errors.New("the file has no header: one of its first lines must name a score column and a playerId or " +
		"nickname column, separated by commas, semicolons or tabs")
}

func parseLayout(text string, line int, separator rune) layout {
	found := layout{line: line, separator: separator, columns: map[string]int{}}
	found.cells, _ = found.reader(strings.NewReader(text)).Read() // a line that is not CSV is not the header
	for field, names := range headings {
		for _, name := range names {
			if i := slices.IndexFunc(found.cells, func(cell string) bool { return plain(cell) == name }); i >= 0 {
				found.columns[field] = i
				break
			}
		}
	}
	return found
}

func (l layout) reader(from io.Reader) *csv.Reader {
	table := csv.NewReader(from)
	table.Comma, table.FieldsPerRecord = l.separator, -1
	table.TrimLeadingSpace = l.separator != '\t' // it would swallow an empty cell's tab
	return table
}

func (l layout) has(field string) bool {
	_, has := l.columns[field]
	return has
}

func (l layout) checkRepeats() error {
	for _, i := range l.columns {
		if slices.ContainsFunc(l.cells[i+1:], func(cell string) bool { return plain(cell) == plain(l.cells[i]) }) {
			return fmt.Errorf("line %d: two columns are called %q: rename or remove one", l.line, l.cells[i])
		}
	}
	return nil
}

// unread returns the headings of the columns that are passed over, apart from rank, which the scores decide.
func (l layout) unread() []string {
	cells := slices.Clone(l.cells)
	for _, i := range l.columns {
		cells[i] = ""
	}
	return slices.DeleteFunc(cells, func(cell string) bool { return plain(cell) == "" || plain(cell) == "rank" })
}

func plain(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}
