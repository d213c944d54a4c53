// Package notify turns what Redis announces into action: it removes players whose key expired, ends seasons,
// pushes changes to viewers and delivers webhooks.
package notify

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"pulseboard/internal/metrics"
	"pulseboard/internal/store"
	"pulseboard/leaderboard"
	"pulseboard/presence"
)

// HubOptions say what a hub reads and who may see it.
type HubOptions struct {
	Store *store.Store
	// Reader is the hub's own, so that no push waits behind clients' large reads.
	Reader *leaderboard.Reader
	Roster presence.Roster
	Access leaderboard.Access
	// Top is the number of rows in a RankUpdate.
	Top     int64
	Metrics *metrics.Metrics
}

// Hub pushes to this server's sockets. It reads only when Redis says that something watched has changed.
type Hub struct {
	HubOptions
	ctx    context.Context
	cancel context.CancelFunc
	rounds sync.WaitGroup
	// viewerCount lets the writer ask for the pace without waiting for the lock.
	viewerCount atomic.Int64

	// mu guards the hub, its topics and their pacers. It is not held while Redis is read or an audience is written to.
	mu            sync.Mutex
	viewers       map[*Viewer]struct{}
	byPlayer      map[string][]*Viewer
	boards        map[string]*boardTopic
	online        *onlineTopic
	announcements *announcer
}

// NewHub makes a hub that acts on announcements from now on. Close stops it.
func NewHub(options HubOptions) *Hub {
	h := &Hub{
		HubOptions: options,
		viewers:    map[*Viewer]struct{}{},
		byPlayer:   map[string][]*Viewer{},
		boards:     map[string]*boardTopic{},
	}
	h.ctx, h.cancel = context.WithCancel(context.Background())
	h.online, h.announcements = newOnlineTopic(h), newAnnouncer(h)
	return h
}

// Close waits for the pushes in progress.
func (h *Hub) Close() {
	h.mu.Lock()
	h.cancel()
	h.mu.Unlock()
	h.rounds.Wait()
}

// Pace is the time between two pushes of a board that every viewer watches.
func (h *Hub) Pace() time.Duration { return time.Duration(h.viewerCount.Load()) * pausePerViewer }

// Apply wakes whatever the changes concern. It never waits for a read or a socket.
func (h *Hub) Apply(changes store.Changes) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if changes.Everything {
		for _, topic := range h.boards {
			topic.markChanged()
		}
	}
	for _, name := range changes.Boards {
		if topic := h.boards[name]; topic != nil {
			topic.markChanged()
		}
	}
	for _, id := range changes.Players {
		for _, viewer := range h.byPlayer[id] {
			for _, watch := range viewer.watches {
				if watch.topic.changed {
					watch.ownRowChanged = true
				}
			}
		}
	}
	if changes.Online || changes.Everything {
		h.online.markChanged()
	}
	if changes.Announcements || changes.Everything {
		h.announcements.pacer.wake()
	}
}

func (h *Hub) forgetPlayer(viewer *Viewer) {
	others := slices.DeleteFunc(h.byPlayer[viewer.playerID], func(other *Viewer) bool { return other == viewer })
	if h.byPlayer[viewer.playerID] = others; len(others) == 0 {
		delete(h.byPlayer, viewer.playerID)
	}
}
