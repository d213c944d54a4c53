package notify

import (
	"slices"
	"sync"

	"pulseboard/internal/refusal"
	"pulseboard/internal/wire"
)

// While Redis is away, a socket may subscribe again and again. Only this many of those requests are answered.
const maxUnanswered = 100

// unanswered are the ids of requests that wait for a topic's first read.
type unanswered []string

func (u unanswered) with(requestID string) unanswered {
	if requestID == "" || len(u) == maxUnanswered {
		return u
	}
	return append(u, requestID)
}

// watch is one viewer's place in a topic.
type watch struct {
	viewer *Viewer
	topic  *boardTopic

	// The hub's lock guards these.
	index         int // in topic.watches
	ownRowChanged bool
	wantsStanding bool

	// mu is held across a push, so that none follows the watch's end or lands after a newer whole update.
	mu         sync.Mutex
	ended      bool
	unanswered unanswered
	seen       int64 // the version of the last RankUpdate sent

	// Only rounds use this.
	standing standing
}

// subscribe sends the state that the others have, if there is one yet, without making the viewer wait for a round.
// It needs the hub's lock held, as do the next three.
func (w *watch) subscribe(requestID string) {
	latest := w.topic.latest
	w.mu.Lock()
	w.unanswered = w.unanswered.with(requestID)
	var err error
	if latest != nil {
		if err = w.viewer.checkAccess(latest.Live); err == nil {
			w.viewer.conn.Send(latest.greet(w.topic.hub.Store.Now(), w.unanswered))
			w.unanswered, w.seen = nil, latest.version
		}
	}
	w.mu.Unlock()

	if err != nil {
		w.refuse(err)
	} else if w.viewer.playerID != "" {
		w.wantStanding()
	}
}

// wantStanding has the next round send the player's Standing even if it has not changed.
func (w *watch) wantStanding() {
	w.ownRowChanged, w.wantsStanding = true, true
	w.topic.pacer.wake()
}

func (w *watch) refuse(err error) {
	w.end()
	problem := wire.Problem{Error: refusal.From(err), Board: w.topic.query.Board}
	w.topic.hub.Metrics.Refusals.WithLabelValues(string(problem.Code)).Inc()
	w.viewer.conn.Send(wire.Answers("Error", w.unanswered, problem))
}

// end drops the topic with its last watch, so a board that nobody watches costs nothing.
func (w *watch) end() {
	w.mu.Lock()
	w.ended = true
	w.mu.Unlock()

	t := w.topic
	w.viewer.watches = slices.DeleteFunc(w.viewer.watches, func(other *watch) bool { return other == w })
	last := len(t.watches) - 1
	t.watches[w.index], t.watches[last].index = t.watches[last], w.index
	t.watches[last], t.watches = nil, t.watches[:last]
	if last == 0 {
		delete(t.hub.boards, t.query.Board)
	}
}

// push offers the viewer what it has not seen, in one write. taken is unset if the viewer is behind.
func (w *watch) push(update *rankUpdate) (wrote, taken bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var frames []byte
	switch {
	case w.ended:
		return false, true
	case w.seen == update.version:
	case w.unanswered != nil:
		frames = update.wholeAt(update.At, w.unanswered)
	case w.viewer.wantsChanges && w.seen == update.version-1 && w.seen != 0:
		frames = update.changes()
	default:
		frames = update.whole()
	}
	if t := w.topic; w.standing.hasNews() {
		t.frames = append(append(t.frames[:0], frames...), w.standing.frame(t.query.Board)...)
		frames = t.frames
	}
	if len(frames) == 0 {
		return false, true
	}
	if !w.viewer.conn.Offer(frames) {
		return false, false
	}
	w.unanswered, w.seen, w.standing.told = nil, update.version, w.standing.read
	return true, true
}
