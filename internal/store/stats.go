package store

import (
	"context"
	_ "embed"
)

var (
	//go:embed stats.lua
	statsLua    string
	statsScript = NewScript(Reads, statsLua)
)

// Stats describe the whole game. All but At and WebhookBacklog are running totals.
type Stats struct {
	At                    Time
	WebhookBacklog        int64
	WebhooksDropped       int64
	Clicks                int64
	RemovedByNotification int64
	RemovedBySweep        int64
	RemovalDelayMs        int64
}

// Stats reads them. It is also a cheap proof that Redis answers.
func (s *Store) Stats(ctx context.Context) (Stats, error) {
	r, err := s.Run(ctx, statsScript)
	return Stats{r.Time(0), r.Int(1), r.Int(2), r.Int(3), r.Int(4), r.Int(5), r.Int(6)}, err
}
