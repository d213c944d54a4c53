package runner

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// Course is what one run offers. It marshals as the fields of GameStarted.
type Course struct {
	Stages []Stage `json:"stages"`
	Items  []Item  `json:"items"`
	MaxMs  int64   `json:"maxMs"`
}

// Item can be collected once, from AtMs on. IDs count from 1 in order of appearance.
type Item struct {
	ID    int64  `json:"id"`
	AtMs  int64  `json:"atMs"`
	Score int64  `json:"score"`
	Kind  string `json:"kind"`
}

// Course schedules a run's items: each kind once in each of its intervals, at a moment that the seed picks.
// So no two runs are alike, yet none is much richer than another.
func (r Rules) Course(seed uint64) Course {
	// A run may end on a newer build than it began on. PCG's raw output is fixed; that of rand's helpers is not.
	random := rand.NewPCG(seed, 0)
	items := make([]Item, 0, r.mostItems())
	for _, kind := range r.Items {
		for from := r.unlockMs(kind); from < r.MaxMs; from += kind.EveryMs {
			at := from + int64(random.Uint64()>>1)%kind.EveryMs
			if at < r.MaxMs {
				items = append(items, Item{AtMs: at, Score: kind.Score, Kind: kind.Kind})
			}
		}
	}
	slices.SortStableFunc(items, func(a, b Item) int { return cmp.Compare(a.AtMs, b.AtMs) })
	for i := range items {
		items[i].ID = int64(i + 1)
	}
	return Course{Stages: r.Stages, Items: items, MaxMs: r.MaxMs}
}

// score rounds down once, over all stages, so that it does not depend on how a client slices time.
func (c Course) score(elapsedMs int64, collected []int64) int64 {
	var thousandths int64
	for _, stage := range slices.Backward(c.Stages) {
		if elapsedMs > stage.FromMs {
			thousandths += (elapsedMs - stage.FromMs) * stage.PerSecond
			elapsedMs = stage.FromMs
		}
	}
	score := thousandths / 1000
	for _, id := range collected {
		score += c.Items[id-1].Score
	}
	return score
}
