package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pulseboard/internal/doctor"
	"pulseboard/internal/redistest"
)

func TestClusterSpreadsGamesAndHearsEachOnItsOwnNode(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t)
	var owners []*redistest.Server
	for _, game := range []string{"b", "c", "a"} { // slots 3300, 7365 and 15495
		first := startServer(t, cluster.URL(), "--game="+game, "--ttl=1s")
		second := startServer(t, cluster.URL(), "--game="+game, "--ttl=1s")
		first.join(game).click(2)
		second.awaitRanking("alltime", game+":2")
		requireNotificationsWork(t, first, second)
		owners = append(owners, cluster.Owner("pb:{"+game+"}:meta"))
	}
	assert.True(t, slices.Equal(cluster.Primaries, owners), "each node holds one game")
	assert.Regexp(t, `ok +notification delivery`, newMachine(t).succeeds("doctor", "--redis-url", cluster.URL()))
}

func TestClusterReshardUnderLoadLosesNoClickWithTheLeastACL(t *testing.T) {
	t.Parallel()
	const key, clusterRights = "pb:{default}:meta", "+cluster|shards +asking"
	cluster := redistest.StartCluster(t, strings.Fields("--user pulseboard on >secret "+doctor.LeastACL("pb:{default}:")+" "+clusterRights)...)
	url := strings.Replace(cluster.URL(), "://", "://pulseboard:secret@", 1)
	a, b := startServer(t, url, "--ttl=2s", "--click-rate=0"), startServer(t, url, "--ttl=2s", "--click-rate=0")
	clickers := startClickers(a, b)
	awaitProgress(a)

	from := slices.Index(cluster.Primaries, cluster.Owner(key))
	to := cluster.Primaries[(from+1)%len(cluster.Primaries)]
	cluster.MoveSlot(key, to, func() {
		assert.Equal(t, "unavailable", b.get("/api/boards/alltime").Get("code").Str, "half a game must not be read")
	})
	assert.Same(t, to, cluster.Owner(key))

	requireEveryClickShown(t, clickers)
	requireNotificationsWork(t, a, b)
}

func TestClusterFailover(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(*redistest.Server){"dead": (*redistest.Server).Kill, "frozen": (*redistest.Server).Freeze} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cluster := redistest.StartCluster(t)
			primary := cluster.Primaries[1] // the default game is in slot 5718
			failOver(t, cluster.URL(), primary, cluster.AddReplica(primary), lose)
		})
	}
}
