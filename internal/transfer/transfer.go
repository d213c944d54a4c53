// Package transfer reads and writes the files that data moves in: a whole game as JSON Lines, and one season as CSV.
package transfer

import (
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const bufferBytes = 64 << 10

// Tally counts what has been moved so far.
type Tally struct {
	Boards, Rows, Bans int64
	// OnRow, if set, is called after each row.
	OnRow func()
}

func (t *Tally) countRow() {
	if t.Rows++; t.OnRow != nil {
		t.OnRow()
	}
}

// asUTF8 drops a byte-order mark, and decodes UTF-16 that has one.
func asUTF8(from io.Reader) io.Reader {
	return transform.NewReader(from, unicode.BOMOverride(transform.Nop))
}
