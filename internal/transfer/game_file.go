package transfer

import (
	"bufio"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"

	"pulseboard/leaderboard"
)

const (
	fileFormat = 1
	// The longest line is a board with a thousand seasons.
	maxLineBytes = 1 << 20
)

var errNotAnExport = errors.New("this is not a file that `pulseboard export` wrote; for a CSV file, name the board with --board")

// header is a file's first line.
type header struct {
	Format int `json:"pulseboard"`
	// ID lets an unfinished import recognise its file.
	ID string `json:"id"`
	leaderboard.Heritage
}

// record is any later line, and has one field set. Bans come first, and each board is followed by its rows.
type record struct {
	Ban   *leaderboard.Ban     `json:"ban,omitempty"`
	Board *leaderboard.History `json:"board,omitempty"`
	Row   *leaderboard.Entry   `json:"row,omitempty"`
	// SHA256 ends the file, and covers every line before it.
	SHA256 string `json:"sha256,omitempty"`
}

// ExportGame writes a whole game.
func ExportGame(ctx context.Context, game *leaderboard.Game, to io.Writer, tally *Tally) error {
	heritage, heritageErr := game.Heritage(ctx)
	bans, bansErr := game.Bans(ctx)
	boards, boardsErr := game.Boards(ctx)
	if err := errors.Join(heritageErr, bansErr, boardsErr); err != nil {
		return err
	}
	sum := sha256.New()
	buffered := bufio.NewWriterSize(to, bufferBytes)
	lines := json.NewEncoder(io.MultiWriter(buffered, sum))
	if err := lines.Encode(header{fileFormat, rand.Text(), heritage}); err != nil {
		return err
	}
	for _, ban := range bans {
		if err := lines.Encode(record{Ban: &ban}); err != nil {
			return err
		}
		tally.Bans++
	}
	for _, board := range boards {
		if err := exportBoard(ctx, game, board.Name, lines, tally); err != nil {
			return fmt.Errorf("export the board %s: %w", board.Name, err)
		}
	}
	if err := lines.Encode(record{SHA256: hex.EncodeToString(sum.Sum(nil))}); err != nil {
		return err
	}
	return buffered.Flush()
}

func exportBoard(ctx context.Context, game *leaderboard.Game, name string, lines *json.Encoder, tally *Tally) error {
	// Read again, because a season may have ended while the boards before it were written.
	history, err := game.History(ctx, name)
	if err != nil {
		return err
	}
	if err := lines.Encode(record{Board: &history}); err != nil {
		return err
	}
	tally.Boards++
	return game.EachEntry(ctx, history, func(row leaderboard.Entry) error {
		tally.countRow()
		return lines.Encode(record{Row: &row})
	})
}

// ImportGame reads what ExportGame wrote. The game changes only once the last line has vouched for the others.
func ImportGame(ctx context.Context, game *leaderboard.Game, from io.Reader, tally *Tally) error {
	file := gameReader{lines: bufio.NewScanner(asUTF8(from)), sum: sha256.New()}
	file.lines.Buffer(make([]byte, bufferBytes), maxLineBytes)
	var first header
	switch err := file.next(&first); {
	case file.lines.Err() != nil && !errors.Is(err, bufio.ErrTooLong):
		return err
	case file.number == 0 && file.lines.Err() == nil:
		return errors.New("the file is empty")
	case err != nil || first.Format < 1:
		return errNotAnExport
	case first.Format > fileFormat:
		return fmt.Errorf("the file has format %d, and this build knows %d: upgrade Pulseboard", first.Format, fileFormat)
	}
	return game.Import(ctx, first.ID, first.Heritage, func(into *leaderboard.GameImport) error {
		return file.readRecords(ctx, into, tally)
	})
}

type gameReader struct {
	lines  *bufio.Scanner
	number int
	// sum covers the lines before the one last read.
	sum hash.Hash
}

func (r *gameReader) next(value any) error {
	if r.number > 0 {
		r.sum.Write(r.lines.Bytes())
		r.sum.Write([]byte{'\n'})
	}
	if !r.lines.Scan() {
		if err := r.lines.Err(); err != nil {
			return fmt.Errorf("read line %d: %w", r.number+1, err)
		}
		return fmt.Errorf("the file is cut short after line %d", r.number)
	}
	r.number++
	if json.Unmarshal(r.lines.Bytes(), value) != nil { // its words could quote the token secret
		return fmt.Errorf("the file is damaged or cut short at line %d", r.number)
	}
	return nil
}

func (r *gameReader) readRecords(ctx context.Context, into *leaderboard.GameImport, tally *Tally) error {
	for {
		var line record
		err := r.next(&line)
		switch {
		case err != nil:
			return err
		case line.Row != nil:
			err = into.AddRow(ctx, *line.Row)
			tally.countRow()
		case line.Board != nil:
			err = into.AddBoard(*line.Board)
			tally.Boards++
		case line.Ban != nil:
			err = into.AddBan(*line.Ban)
			tally.Bans++
		case line.SHA256 != hex.EncodeToString(r.sum.Sum(nil)):
			return errors.New("the file is damaged or was edited: its checksum does not match")
		case r.lines.Scan():
			return fmt.Errorf("the file goes on after its checksum, at line %d", r.number+1)
		default:
			return nil
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", r.number, err)
		}
	}
}
