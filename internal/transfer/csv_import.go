package transfer

import (
	"bufio"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"

	"pulseboard/leaderboard"
)

var totalLabel = regexp.MustCompile(`(?i)^((grand )?totals?|sum):?$`)

// ImportedCSV says where a file's rows went.
type ImportedCSV struct {
	*leaderboard.SeasonImport
	// Unread holds the headings of the columns that were passed over.
	Unread []string
}

// ImportCSV fills an empty season with all of a file's rows, or with none. Equal scores rank in the file's order.
func ImportCSV(ctx context.Context, game *leaderboard.Game, into leaderboard.Query, from io.Reader, tally *Tally) (ImportedCSV, error) {
	text := bufio.NewReaderSize(asUTF8(from), bufferBytes)
	header, err := readLayout(text)
	if err != nil {
		return ImportedCSV{}, err
	}
	season, err := game.ImportSeason(ctx, into, func(season *leaderboard.SeasonImport) error {
		var sum int64
		err := header.eachRow(text, func(row leaderboard.Entry) error {
			if row.Score == sum && tally.Rows > 1 && totalLabel.MatchString(row.PlayerID) {
				return fmt.Errorf("%q is the sum of the rows above it, not a player: remove that line", row.PlayerID)
			}
			sum += row.Score
			tally.countRow()
			return season.AddRow(ctx, row)
		})
		if err == nil && tally.Rows == 0 {
			return errors.New("the file has no rows below its header")
		}
		return err
	})
	if twice, ok := errors.AsType[leaderboard.TwiceError](err); ok {
		err = fmt.Errorf("line %d: the player %q is also on line %d: keep one row, or give each player a playerId of their own",
			twice.Second.Sequence, twice.Second.PlayerID, twice.First.Sequence)
	}
	return ImportedCSV{season, header.unread()}, err
}

// eachRow reads what follows the header. A row's sequence is its line.
func (l layout) eachRow(from io.Reader, visit func(leaderboard.Entry) error) error {
	table := l.reader(from)
	table.ReuseRecord = true
	for {
		cells, err := table.Read()
		if malformed, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf(`line %d: a quotation mark is out of place: write a cell that holds one as "say ""hi"""`, l.line+malformed.StartLine)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if isBlank(cells) {
			continue
		}
		line, _ := table.FieldPos(0)
		row, err := l.parseRow(cells)
		if row.Sequence = int64(l.line + line); err == nil {
			err = visit(row)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", row.Sequence, err)
		}
	}
}
