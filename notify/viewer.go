package notify

import (
	"slices"
	"sync/atomic"

	"pulseboard/internal/refusal"
	"pulseboard/internal/wire"
	"pulseboard/presence"
)

const maxWatchedBoards = 100

// Viewer is one socket, as the hub sees it. The hub's lock guards its fields.
type Viewer struct {
	hub          *Hub
	conn         *wire.Conn
	wantsChanges bool
	playerID     string
	watches      []*watch
	renamed      atomic.Pointer[presence.Player]
}

// Connect adds a socket. With wantsChanges, its RankUpdates carry only what changed.
func (h *Hub) Connect(conn *wire.Conn, wantsChanges bool) *Viewer {
	viewer := &Viewer{hub: h, conn: conn, wantsChanges: wantsChanges}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.viewers[viewer] = struct{}{}
	h.viewerCount.Add(1)
	return viewer
}

// Close removes the socket from everything that it watches.
func (v *Viewer) Close() {
	v.hub.mu.Lock()
	defer v.hub.mu.Unlock()
	for len(v.watches) > 0 {
		v.watches[0].end()
	}
	delete(v.hub.online.watches, v)
	delete(v.hub.viewers, v)
	v.hub.viewerCount.Add(-1)
	v.hub.forgetPlayer(v)
}

// Identify says which player the socket has joined as, which starts their Standing.
func (v *Viewer) Identify(playerID string) {
	v.hub.mu.Lock()
	defer v.hub.mu.Unlock()
	v.hub.forgetPlayer(v)
	v.playerID = playerID
	v.hub.byPlayer[playerID] = append(v.hub.byPlayer[playerID], v)
	for _, watch := range v.watches {
		watch.wantStanding()
	}
	if v.hub.online.watches[v] != nil {
		v.hub.online.pacer.wake()
	}
}

// TakeRename returns the socket's player if they have been renamed since the last call, or else nil.
func (v *Viewer) TakeRename() *presence.Player {
	if v.renamed.Load() == nil {
		return nil
	}
	return v.renamed.Swap(nil)
}

// Watch starts pushing a board, beginning with a whole RankUpdate that repeats requestID.
// A board that does not exist, or may not be read, is answered with an Error instead.
func (v *Viewer) Watch(board, requestID string) error {
	v.hub.mu.Lock()
	defer v.hub.mu.Unlock()
	watch := v.watchOf(board)
	if watch == nil {
		if len(v.watches) >= maxWatchedBoards {
			return refusal.New(refusal.RateLimited, "a socket can watch at most %d boards", maxWatchedBoards)
		}
		topic := v.hub.boards[board]
		if topic == nil {
			topic = newBoardTopic(v.hub, board)
		}
		watch = topic.add(v)
	}
	watch.subscribe(requestID)
	return nil
}

// Unwatch stops pushing a board.
func (v *Viewer) Unwatch(board string) {
	v.hub.mu.Lock()
	defer v.hub.mu.Unlock()
	if watch := v.watchOf(board); watch != nil {
		watch.end()
	}
}

func (v *Viewer) watchOf(board string) *watch {
	if i := slices.IndexFunc(v.watches, func(w *watch) bool { return w.topic.query.Board == board }); i >= 0 {
		return v.watches[i]
	}
	return nil
}

// WatchOnline starts pushing who is online, beginning with an OnlineUpdate that repeats requestID.
func (v *Viewer) WatchOnline(requestID string) {
	v.hub.mu.Lock()
	defer v.hub.mu.Unlock()
	v.hub.online.add(v, requestID)
}

// UnwatchOnline stops that.
func (v *Viewer) UnwatchOnline() {
	v.hub.mu.Lock()
	defer v.hub.mu.Unlock()
	delete(v.hub.online.watches, v)
}

func (v *Viewer) checkAccess(live bool) error {
	if v.playerID != "" {
		return nil
	}
	return v.hub.Access.CheckAnonymous(live)
}
