package notify

import (
	"slices"
	"sync/atomic"
	"time"

	"pulseboard/internal/refusal"
	"pulseboard/internal/wire"
	"pulseboard/leaderboard"
)

// boardTopic is one watched board. A round reads it once, encodes it once, and makes one write a viewer.
type boardTopic struct {
	hub     *Hub
	query   leaderboard.Query
	pacer   pacer
	watches []*watch
	changed bool
	latest  *rankUpdate // nil until the first read

	// Only rounds use these, and they keep their room between rounds.
	audience []*watch
	frames   []byte
}

// watch is one viewer's place in a topic.
type watch struct {
	viewer *Viewer
	topic  *boardTopic
	index  int // in topic.watches
	ended  atomic.Bool

	ownRowChanged bool

	// Once the watch is welcomed, only rounds use the rest.
	requestID string
	seen      int64 // the version of the last RankUpdate sent
	standing  standing
}

func newBoardTopic(hub *Hub, board string) *boardTopic {
	t := &boardTopic{hub: hub, query: leaderboard.Query{Board: board}}
	t.pacer = pacer{hub: hub, round: t.round}
	hub.boards[board] = t
	t.markChanged()
	return t
}

func (t *boardTopic) markChanged() {
	t.changed = true
	t.pacer.wake()
}

func (t *boardTopic) add(viewer *Viewer, requestID string) *watch {
	w := &watch{viewer: viewer, topic: t, index: len(t.watches), requestID: requestID}
	t.watches, viewer.watches = append(t.watches, w), append(viewer.watches, w)
	return w
}

// welcome sends a new watch the state that the others have, without making it wait for a round.
func (t *boardTopic) welcome(w *watch) {
	if t.latest != nil {
		if err := w.viewer.checkAccess(t.latest.Live); err != nil {
			w.refuse(err)
			return
		}
		w.viewer.conn.Send(t.latest.wholeAt(t.hub.Store.Now(), w.requestID))
		w.requestID, w.seen = "", t.latest.version
	}
	if w.viewer.playerID != "" {
		w.wantStanding()
	}
}

func (w *watch) wantStanding() {
	w.ownRowChanged = true
	w.topic.pacer.wake()
}

func (w *watch) refuse(err error) {
	cause := refusal.From(err)
	w.topic.hub.Metrics.Refusals.WithLabelValues(string(cause.Code)).Inc()
	w.viewer.conn.Send(wire.Message("Error", w.requestID, wire.Problem{Error: cause, Board: w.topic.query.Board}))
	w.end()
}

// end drops the topic with its last watch, so a board that nobody watches costs nothing.
func (w *watch) end() {
	t := w.topic
	w.ended.Store(true)
	w.viewer.watches = slices.DeleteFunc(w.viewer.watches, func(other *watch) bool { return other == w })
	last := len(t.watches) - 1
	t.watches[w.index], t.watches[last].index = t.watches[last], w.index
	t.watches[last], t.watches = nil, t.watches[:last]
	if last == 0 {
		delete(t.hub.boards, t.query.Board)
	}
}

func (t *boardTopic) round() (written int, again time.Duration) {
	changed, due, again := t.plan()
	queries := due.queries(t.query)
	if changed {
		queries = append(queries, t.query.Page(0, t.hub.Top))
	}
	results, err := t.hub.Game.ReadAll(queries...)
	if err != nil {
		return 0, t.fail(err, due)
	}
	var top *leaderboard.Result
	if changed {
		top, results = results[len(results)-1], results[:len(results)-1]
	}
	due.note(results)

	update := t.publish(top)
	for _, w := range t.audience {
		switch wrote, taken := t.push(w, update); {
		case !taken:
			again = retryPause
		case wrote:
			written++
		}
	}
	clear(t.audience)
	return written, again
}

// plan takes what has changed since the last round.
func (t *boardTopic) plan() (changed bool, due dueStandings, again time.Duration) {
	t.hub.mu.Lock()
	defer t.hub.mu.Unlock()
	changed, t.changed = t.changed && len(t.watches) > 0, false
	due, again = pickStandings(t.watches, changed)
	return changed, due, again
}

// fail ends every watch of a board that is gone. After any other error, the round's work is left for the next.
func (t *boardTopic) fail(err error, due dueStandings) (again time.Duration) {
	t.hub.mu.Lock()
	defer t.hub.mu.Unlock()
	if refusal.Is(err, refusal.NotFound) && !t.changed {
		for len(t.watches) > 0 {
			t.watches[0].refuse(err)
		}
		return 0
	}
	t.changed = true
	for _, w := range due {
		w.ownRowChanged = true
	}
	return retryPause
}

// publish makes the rows that were read the latest, if they differ, and fixes the round's audience.
// One lock covers both, so a new watch either is in the audience or was welcomed with these rows.
func (t *boardTopic) publish(top *leaderboard.Result) *rankUpdate {
	t.hub.mu.Lock()
	defer t.hub.mu.Unlock()
	if top != nil {
		t.latest = t.latest.followedBy(top)
		if t.hub.Access.CheckAnonymous(top.Live) != nil {
			for _, w := range slices.Clone(t.watches) {
				if err := w.viewer.checkAccess(top.Live); err != nil {
					w.refuse(err)
				}
			}
		}
	}
	t.audience = append(t.audience[:0], t.watches...)
	return t.latest
}

// push offers a viewer what it has not seen, in one write.
func (t *boardTopic) push(w *watch, update *rankUpdate) (wrote, taken bool) {
	if w.ended.Load() {
		return false, true
	}
	var frames []byte
	switch {
	case w.seen == update.version:
	case w.requestID != "":
		frames = update.wholeAt(update.At, w.requestID)
	case w.viewer.wantsChanges && w.seen == update.version-1 && w.seen != 0:
		frames = update.changes()
	default:
		frames = update.whole()
	}
	if w.standing.hasNews() {
		t.frames = append(append(t.frames[:0], frames...), w.standing.frame(t.query.Board)...)
		frames = t.frames
	}
	if len(frames) == 0 {
		return false, true
	}
	if !w.viewer.conn.Offer(frames) {
		return false, false
	}
	w.requestID, w.seen, w.standing.told = "", update.version, w.standing.read
	return true, true
}
