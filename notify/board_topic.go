package notify

import (
	"slices"
	"time"

	"pulseboard/internal/refusal"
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

func (t *boardTopic) add(viewer *Viewer) *watch {
	w := &watch{viewer: viewer, topic: t, index: len(t.watches)}
	t.watches, viewer.watches = append(t.watches, w), append(viewer.watches, w)
	return w
}

func (t *boardTopic) round() (written int, again time.Duration) {
	changed, due, again := t.plan()
	queries := due.queries(t.query)
	if changed {
		queries = append(queries, t.query.Page(0, t.hub.Top))
	}
	results, err := t.hub.Reader.ReadAll(t.hub.ctx, queries...)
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
		switch wrote, taken := w.push(update); {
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
// One lock covers both, so a new watch either is in the audience or was sent these rows.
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
