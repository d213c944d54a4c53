package cli

import (
	"fmt"
	"os"

	"pulseboard/internal/privateredis"
	"pulseboard/internal/store"
	"pulseboard/internal/transfer"
	"pulseboard/leaderboard"
)

// Import reads a whole game into one that has no scores, or a CSV file into an empty board.
type Import struct {
	File *os.File `arg:"" help:"The file to read, or - for standard input."`
	Selection
}

// Run is the command.
func (i Import) Run(p *Process, target Target) error {
	defer i.File.Close()
	if target.RedisURL == "" {
		if err := privateredis.CreateFolder(target.DataDir); err != nil {
			return err
		}
	}
	var imported transfer.ImportedCSV
	tally, err := target.move(p, "Importing", func(_ *store.Store, game *leaderboard.Game, tally *transfer.Tally) (err error) {
		if i.Board == "" {
			return transfer.ImportGame(p.Ctx, game, i.File, tally)
		}
		imported, err = transfer.ImportCSV(p.Ctx, game, i.query(), i.File, tally)
		return err
	})
	switch {
	case err != nil:
		return err
	case i.Board == "":
		fmt.Fprintf(os.Stderr, "Imported %s.\n", describe(tally))
		return nil
	case imported.Created:
		board := imported.Board
		fmt.Fprintf(os.Stderr, "Created the board %s, with the operator %s and the order %s.\n", board.Name, board.Operator, board.Order)
	}
	if len(imported.Unread) > 0 {
		fmt.Fprintf(os.Stderr, "Left out the columns %q.\n", imported.Unread)
	}
	fmt.Fprintf(os.Stderr, "Imported %s into season %d of %s.\n", count(tally.Rows, "row"), imported.Season, i.Board)
	return nil
}
