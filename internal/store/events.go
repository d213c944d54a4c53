package store

import "context"

var everRecordedScript = NewScript(Reads, "return {call('EXISTS', prefix .. 'events:players', prefix .. 'events:boards')}")

// RecordEventsIfUsed is for a command, which has no --webhook-url but may be the one that ends a season.
// From now on scripts record events if the game's servers ever have. Call it before sharing the store.
func (s *Store) RecordEventsIfUsed(ctx context.Context) error {
	reply, err := s.Run(ctx, everRecordedScript)
	s.webhooks = reply.Int(0) > 0
	return err
}
