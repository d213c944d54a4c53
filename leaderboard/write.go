package leaderboard

import (
	"pulseboard/internal/refusal"
	"pulseboard/internal/store"
)

// write is one entry of a batch: a call of one of write.lua's `writes`.
type write struct {
	name  string
	args  []any
	order uint64
	// answer is set if a caller waits. It receives once.
	answer chan answer
	// tally is set for a touch, and grows until its batch leaves.
	tally *tally
}

// batchCost keeps a script under about 10 ms. Clicks that had to be split would reach the screens a push apart.
const batchCost, touchCost, requestCost = 500, 1, 2

// batchSize is how many of the first writes fit in one script.
func batchSize(writes []*write) int {
	cost := 0
	for i, entry := range writes {
		if entry.tally != nil {
			cost += touchCost
		} else {
			cost += requestCost
		}
		if cost > batchCost {
			return i
		}
	}
	return len(writes)
}

type answer struct {
	reply store.Reply
	err   error
}

// answerWith answers the caller, if one still waits.
func (w *write) answerWith(reply store.Reply, err error) {
	if w.answer != nil {
		w.answer <- answer{reply, err}
		w.answer = nil
	}
}

// refuse tells the write's owner that it, or the last of its clicks, did not count.
func (w *write) refuse(cause *refusal.Error, clicks int64) {
	w.answerWith(nil, cause)
	if w.tally != nil {
		w.tally.refuse(cause, clicks)
	}
}

func (w *write) clicks() int64 {
	if w.tally == nil {
		return 0
	}
	return w.tally.clicks
}

// refusalIn reads a script's {code, message}. The two that Go also gives come without their words.
func refusalIn(reply store.Reply) *refusal.Error {
	switch code := reply.Text(0); code {
	case "banned":
		return refusal.ErrBanned
	case "out_of_memory":
		return refusal.ErrOutOfMemory
	default:
		return &refusal.Error{Code: refusal.Code(code), Message: reply.Text(1)}
	}
}
