package leaderboard

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pulseboard/internal/refusal"
	"pulseboard/internal/store"
	"pulseboard/presence"
)

// idleWriter never sends, so that a test sees what waits.
func idleWriter() *Writer {
	return &Writer{game: NewGame(&store.Store{}, true), options: WriterOptions{TTL: time.Hour}}
}

func connect(w *Writer, id string) *Connection {
	return w.SocketConnection(presence.Player{ID: id}, nil)
}

func TestAFullQueueRefusesNewConnectionsButNotOpenTallies(t *testing.T) {
	w := idleWriter()
	first := connect(w, "first")
	require.NoError(t, first.Click(""))
	for range maxWaitingWrites - 1 {
		require.NoError(t, connect(w, "other").Click(""))
	}
	assert.Equal(t, refusal.ErrUnavailable, connect(w, "late").Click(""))
	require.NoError(t, first.Click(""))

	writes, _, _ := w.queue.takeAll()
	require.Len(t, writes, maxWaitingWrites)
	last := writes[len(writes)-1].tally
	assert.Same(t, first, last.connection, "a tally takes the place of its last click")
	assert.EqualValues(t, 2, last.clicks)
}

func TestOnlyAHeartbeatFarFromItsDeadlineMayWait(t *testing.T) {
	w := idleWriter()
	mia := connect(w, "mia")
	heartbeat := func() error { return mia.Heartbeat("") }
	urgencyOf := func(actions ...func() error) urgency {
		w.queue.takeAll()
		for _, action := range actions {
			require.NoError(t, action())
		}
		return w.queue.urgency
	}

	mia.refreshedAt = time.Now().Add(-w.options.TTL + time.Second)
	assert.Equal(t, isShown, urgencyOf(heartbeat), "near the deadline")
	assert.Equal(t, canWait, urgencyOf(heartbeat), "just refreshed")
	assert.Equal(t, isShown, urgencyOf(heartbeat, func() error { return mia.Click("") }), "with a click behind it")
	mia.Leave()
	assert.Equal(t, isShown, urgencyOf(heartbeat), "a rejoin")
}

func TestOnlySoManyClickIDsWaitForOneConnection(t *testing.T) {
	w := idleWriter()
	mia := connect(w, "mia")
	for range maxWaitingIDs {
		require.NoError(t, mia.Click("1"))
	}
	mia.Leave()
	assert.Equal(t, errTooManyIDs, mia.Click("1"), "a new tally does not start the count again")
	require.NoError(t, mia.Click(""))
	w.queue.takeAll()
	assert.NoError(t, mia.Click("1"))
}
