package report

import (
	"math"
	"slices"
	"time"
)

// Percentile returns the least sample that at least percent of the samples do not exceed.
// There must be at least one.
func Percentile(samples []time.Duration, percent float64) time.Duration {
	rank := int(math.Ceil(percent * float64(len(samples)) / 100))
	return slices.Sorted(slices.Values(samples))[max(rank, 1)-1]
}
