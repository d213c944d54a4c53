package notify

import (
	"slices"
	"time"

	"pulseboard/internal/wire"
	"pulseboard/presence"
)

const (
	onlineListSize = 100
	// The list is several times the size of a RankUpdate and less urgent, so a viewer of it counts as several.
	onlineViewerWeight = 4
)

// onlineTopic pushes OnlineUpdate: the list to sockets that have joined, and only the count to others.
type onlineTopic struct {
	hub         *Hub
	pacer       pacer
	watches     map[*Viewer]*onlineWatch
	changed     bool
	count, list *onlineUpdate // nil until read
}

// Once a watch is added, only rounds use seen. A repeated request replaces the watch.
type onlineWatch struct {
	unanswered unanswered
	seen       *onlineUpdate
}

type onlineUpdate struct {
	Count   int64            `json:"count"`
	Players []presence.Entry `json:"players,omitzero"`
	body    wire.Body
	frame   []byte
}

// followedBy returns the same update if nothing differs, so that viewers can compare pointers.
func (u *onlineUpdate) followedBy(count int64, players []presence.Entry) *onlineUpdate {
	if u != nil && u.Count == count && slices.Equal(u.Players, players) {
		return u
	}
	next := &onlineUpdate{Count: count, Players: players}
	next.body = wire.Encode(next)
	next.frame = wire.Message("OnlineUpdate", "", next.body)
	return next
}

func (u *onlineUpdate) framesFor(requestIDs []string) []byte {
	if requestIDs == nil {
		return u.frame
	}
	return wire.Answers("OnlineUpdate", requestIDs, u.body)
}

func newOnlineTopic(hub *Hub) *onlineTopic {
	t := &onlineTopic{hub: hub, watches: map[*Viewer]*onlineWatch{}, changed: true}
	t.pacer = pacer{hub: hub, round: t.round}
	return t
}

func (t *onlineTopic) markChanged() {
	t.changed = true
	if len(t.watches) > 0 {
		t.pacer.wake()
	}
}

func (t *onlineTopic) add(viewer *Viewer, requestID string) {
	// With nobody watching, the updates are not kept current.
	if t.changed && len(t.watches) == 0 {
		t.count, t.list = nil, nil
	}
	w := &onlineWatch{seen: t.updateFor(viewer)}
	if replaced := t.watches[viewer]; replaced != nil {
		w.unanswered = replaced.unanswered
	}
	t.watches[viewer], w.unanswered = w, w.unanswered.with(requestID)
	if w.seen == nil {
		t.pacer.wake()
		return
	}
	viewer.conn.Send(w.seen.framesFor(w.unanswered))
	w.unanswered = nil
}

func (t *onlineTopic) updateFor(viewer *Viewer) *onlineUpdate {
	if viewer.playerID == "" {
		return t.count
	}
	return t.list
}

func (t *onlineTopic) round() (written int, again time.Duration) {
	if err := t.refresh(); err != nil {
		return 0, retryPause
	}

	type delivery struct {
		conn   *wire.Conn
		watch  *onlineWatch
		update *onlineUpdate
	}
	t.hub.mu.Lock()
	deliveries := make([]delivery, 0, len(t.watches))
	for viewer, w := range t.watches {
		switch update := t.updateFor(viewer); {
		case update == nil:
		case w.seen == nil:
			// A first update is never skipped, because it answers a request.
			viewer.conn.Send(update.framesFor(w.unanswered))
			*w = onlineWatch{seen: update}
		case w.seen != update:
			deliveries = append(deliveries, delivery{viewer.conn, w, update})
		}
	}
	t.hub.mu.Unlock()

	for _, d := range deliveries {
		if d.conn.Offer(d.update.frame) {
			d.watch.seen = d.update
			written += onlineViewerWeight
		} else {
			again = retryPause
		}
	}
	return written, again
}

func (t *onlineTopic) refresh() error {
	t.hub.mu.Lock()
	changed := t.changed
	t.changed = false
	t.hub.mu.Unlock()
	if !changed {
		return nil
	}

	page, err := t.hub.Roster.List(t.hub.ctx, 0, onlineListSize)
	for i := range page.Players {
		page.Players[i].LastSeen = 0 // it moves with every heartbeat, which is not a change
	}
	t.hub.mu.Lock()
	defer t.hub.mu.Unlock()
	if err != nil {
		t.changed = true
		return err
	}
	t.count, t.list = t.count.followedBy(page.Count, nil), t.list.followedBy(page.Count, page.Players)
	return nil
}
