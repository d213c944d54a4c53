package store

import (
	"context"
	"strconv"
	"time"
)

const (
	memoryCheckInterval = time.Second
	memoryCheckTimeout  = 500 * time.Millisecond
	// NearlyFullShare is the part of maxmemory from which new guests are refused.
	NearlyFullShare = 0.9
)

// NearlyFull reports whether Redis is close to its maxmemory. If Redis does not say, the last answer stands.
func (s *Store) NearlyFull(ctx context.Context) bool {
	s.memoryCheck.Do(func() {
		ctx, cancel := context.WithTimeout(ctx, memoryCheckTimeout)
		defer cancel()
		primary, err := s.Primary(ctx)
		if err != nil {
			return
		}
		info := primary.InfoMap(ctx, "memory")
		if info.Err() != nil {
			return
		}
		used, _ := strconv.ParseFloat(info.Item("Memory", "used_memory"), 64)
		limit, _ := strconv.ParseFloat(info.Item("Memory", "maxmemory"), 64)
		s.nearlyFull.Store(limit > 0 && used > limit*NearlyFullShare)
	})
	return s.nearlyFull.Load()
}
