package transfer

import (
	"context"
	"encoding/csv"
	"io"
	"strconv"

	"pulseboard/leaderboard"
)

const (
	// Without it, Excel reads UTF-8 as the machine's legacy encoding.
	byteOrderMark = "\ufeff"
	timeLayout    = "2006-01-02T15:04:05.000Z"
)

// ExportCSV writes the visible rows of one season, best first. It writes nothing until it has read them all.
func ExportCSV(ctx context.Context, game *leaderboard.Game, in leaderboard.Query, to io.Writer, tally *Tally) error {
	table := csv.NewWriter(to)
	if err := table.Write([]string{byteOrderMark + "rank", "playerId", "nickname", "score", "time", "guest", "metadata"}); err != nil {
		return err
	}
	err := game.EachRanked(ctx, in, func(row leaderboard.Entry) error {
		tally.countRow()
		return table.Write([]string{
			strconv.FormatInt(tally.Rows, 10), toCell(row.PlayerID), toCell(row.Nickname), strconv.FormatInt(row.Score, 10),
			row.Time.Std().Format(timeLayout), strconv.FormatBool(row.Guest), toCell(row.Metadata),
		})
	})
	if err != nil {
		return err
	}
	table.Flush()
	return table.Error()
}
