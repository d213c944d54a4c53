package cli

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"pulseboard/internal/store"
	"pulseboard/internal/transfer"
	"pulseboard/leaderboard"
)

const (
	standardStream = "-"
	rowsPerRedraw  = 1000
)

// Selection is the flags that narrow an export or an import to one season, as CSV.
type Selection struct {
	Board  string `env:"-" placeholder:"NAME" help:"Move only this board, as CSV."`
	Season int64  `env:"-" placeholder:"ID" help:"With --board, a kept season instead of the current one."`
}

// Validate is called by the flag parser.
func (s Selection) Validate() error {
	if s.Season < 0 || s.Season > 0 && s.Board == "" {
		return errors.New("--season needs --board, and is an id from that board's list of seasons")
	}
	return nil
}

func (s Selection) query() leaderboard.Query {
	return leaderboard.Query{Board: s.Board, Season: s.Season}
}

// move runs an export or an import on the target's game, and counts its rows on a terminal.
func (t Target) move(p *Process, doing string, use func(*store.Store, *leaderboard.Game, *transfer.Tally) error) (*transfer.Tally, error) {
	tally := &transfer.Tally{}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		bar := progressbar.NewOptions64(-1, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(doing+" rows"),
			progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
		defer bar.Close()
		tally.OnRow = func() {
			if tally.Rows%rowsPerRedraw == 0 {
				_ = bar.Set64(tally.Rows) // a terminal that has gone is no reason to stop
			}
		}
	}
	err := t.withStore(p, func(db *store.Store) error {
		if err := db.RecordEventsIfUsed(p.Ctx); err != nil {
			return fmt.Errorf("cannot use Redis (`pulseboard doctor` says more): %w", err)
		}
		return use(db, leaderboard.NewGame(db, false), tally)
	})
	if err != nil && p.Ctx.Err() != nil && errors.Is(err, p.Ctx.Err()) {
		err = errors.New("interrupted, and nothing was changed")
	}
	return tally, err
}

func describe(tally *transfer.Tally) string {
	return count(tally.Boards, "board") + ", " + count(tally.Rows, "row") + " and " + count(tally.Bans, "ban")
}

func count(number int64, thing string) string { return english.Plural(int(number), thing, "") }
