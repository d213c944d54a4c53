package runner

import (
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
	// Sorting numbers that hold the time and then the kind is several times faster than sorting items.
	kinds, slots := int64(len(r.Items)), make([]int64, 0, r.mostItems())
	for index, kind := range r.Items {
		for from := r.unlockMs(kind); from < r.MaxMs; from += kind.EveryMs {
			if at := from + int64(random.Uint64()>>1)%kind.EveryMs; at < r.MaxMs {
				slots = append(slots, at*kinds+int64(index))
			}
		}
	}
	slices.Sort(slots)
	items := make([]Item, len(slots))
	for i, slot := range slots {
		kind := r.Items[slot%kinds]
		items[i] = Item{ID: int64(i + 1), AtMs: slot / kinds, Score: kind.Score, Kind: kind.Kind}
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
