package notify

import (
	"context"
	"log/slog"
	"time"

	"pulseboard/internal/store"
	"pulseboard/leaderboard"
)

// Another server may give a board an earlier end at any time.
const maxSeasonPause = time.Second

// RunSeasons ends seasons on time until ctx ends, so that viewers and webhooks hear of it even if nobody plays.
func RunSeasons(ctx context.Context, db *store.Store, game *leaderboard.Game, log *slog.Logger) {
	for pause := time.Duration(0); sleep(ctx, pause); {
		pause = maxSeasonPause
		next, err := game.EndDueSeasons(ctx)
		if err != nil {
			log.Debug("could not look for seasons to end", "error", err)
		} else if next != 0 {
			pause = min(pause, max(next.Sub(db.Now()), time.Millisecond))
		}
	}
}
