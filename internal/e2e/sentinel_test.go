package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"pulseboard/internal/redistest"
)

// failOver plays clicks on two servers through the loss of their primary.
func failOver(t *testing.T, redisURL string, primary, replica *redistest.Server, lose func(*redistest.Server)) (a, b *server) {
	t.Helper()
	// Settings are not replicated, so the servers must turn notifications on again.
	require.NoError(t, replica.Client().ConfigSet(t.Context(), "notify-keyspace-events", "").Err())
	a, b = startServer(t, redisURL, "--ttl=1s", "--click-rate=0"), startServer(t, redisURL, "--ttl=1s", "--click-rate=0")
	clickers := startClickers(a, b)
	awaitProgress(a)

	// Replication may lose the primary's last writes. Letting it catch up first makes the count exact.
	requireEveryClickShown(t, clickers)
	awaitReplicated(t, primary)
	lose(primary)
	for _, c := range clickers {
		c.clickOn(c.client)
	}
	promoted := replica.Client()
	eventuallyEqual(t, "master", func() string { return promoted.InfoMap(t.Context(), "replication").Item("Replication", "role") })

	requireEveryClickShown(t, clickers)
	requireNotificationsWork(t, a, b)
	return a, b
}

func awaitReplicated(t *testing.T, primary *redistest.Server) {
	t.Helper()
	conn := primary.Client().Conn()
	defer conn.Close()
	// WAIT covers everything up to this connection's last write.
	require.NoError(t, conn.Set(t.Context(), "{default}:marker", 1, 0).Err())
	require.EqualValues(t, 1, conn.Wait(t.Context(), 1, patience).Val())
}

func TestSentinelFailoverFromADeadPrimary(t *testing.T) {
	t.Parallel()
	set := redistest.StartSentinel(t)
	failOver(t, set.URL(), set.Primary, set.Replica, (*redistest.Server).Kill)
}

func TestSentinelFailoverFromAFrozenPrimaryThatWakesUp(t *testing.T) {
	t.Parallel()
	set := redistest.StartSentinel(t)
	a, b := failOver(t, set.URL()+"/3", set.Primary, set.Replica, (*redistest.Server).Freeze)

	// For some seconds it still believes that it is the primary, and would take writes.
	set.Primary.Thaw()
	b.admin(http.MethodPut, "/api/boards/later", object{"operator": "sum"})
	for _, s := range []*server{a, b} {
		s.admin(http.MethodPost, "/api/boards/later/scores", object{"playerId": "mia", "nickname": "mia", "score": 1})
	}
	startServer(t, set.Replica.URL()+"/3").awaitRanking("later", "mia:2")
}
