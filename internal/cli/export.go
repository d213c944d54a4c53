package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"pulseboard/internal/store"
	"pulseboard/internal/transfer"
	"pulseboard/leaderboard"
)

// Export writes a whole game, or one board as CSV.
type Export struct {
	File string `arg:"" help:"The file to write, or - for standard output."`
	Selection
}

// Run is the command.
func (e Export) Run(p *Process, target Target) error {
	if e.Board == "" && strings.EqualFold(filepath.Ext(e.File), ".csv") {
		return errors.New("a CSV file holds one board: name it with --board")
	}
	tally, err := target.move(p, "Exporting", func(db *store.Store, game *leaderboard.Game, tally *transfer.Tally) error {
		if err := db.Load(p.Ctx); err != nil {
			return err
		}
		return e.write(p, func(to io.Writer) error {
			if e.Board != "" {
				return transfer.ExportCSV(p.Ctx, game, e.query(), to, tally)
			}
			return transfer.ExportGame(p.Ctx, game, to, tally)
		})
	})
	switch {
	case err != nil:
		return err
	case e.Board != "":
		fmt.Fprintf(os.Stderr, "Exported %s of %s.\n", count(tally.Rows, "row"), e.Board)
	default:
		fmt.Fprintf(os.Stderr, "Exported %s. Keep the file private: it holds the token secret.\n", describe(tally))
	}
	return nil
}

// write replaces the file only with a whole one, which only its owner can read.
func (e Export) write(p *Process, fill func(io.Writer) error) error {
	if e.File == standardStream {
		return fill(p.Stdout)
	}
	if existing, err := os.Lstat(e.File); err == nil && !existing.Mode().IsRegular() {
		return fmt.Errorf("%q is a folder, a link or a device: name a plain file, or - for standard output", e.File)
	}
	file, err := renameio.NewPendingFile(e.File, renameio.WithTempDir(filepath.Dir(e.File)), renameio.WithStaticPermissions(0o600))
	if err != nil {
		return fmt.Errorf("cannot write %q: %w", e.File, err)
	}
	if err = fill(file); err == nil {
		err = file.CloseAtomicallyReplace()
	}
	return errors.Join(err, file.Cleanup())
}
