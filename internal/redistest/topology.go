package redistest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	masterName = "main"
	// failureTimeoutMs is how long a node must be silent to count as failed: short for quick tests, but
	// long enough for a busy machine not to cause failovers of its own.
	failureTimeoutMs = "3000"
)

// promptSync drops the five seconds for which a primary waits for more replicas to turn up.
var promptSync = []string{"--repl-diskless-sync-delay", "0"}

// Sentinel is a primary and its replica, watched by one Sentinel.
type Sentinel struct {
	Primary, Replica, Watcher *Server
}

// StartSentinel returns once a failover is possible.
func StartSentinel(t testing.TB) *Sentinel {
	t.Helper()
	s := &Sentinel{Primary: Start(t, promptSync...)}
	s.Replica = Start(t, "--replicaof", "127.0.0.1", Port(s.Primary.Addr))
	awaitSync(t, s.Replica)

	conf := fmt.Appendf(nil,
		"sentinel monitor %[1]s 127.0.0.1 %[2]s 1\nsentinel down-after-milliseconds %[1]s %[3]s\nsentinel failover-timeout %[1]s 5000\n",
		masterName, Port(s.Primary.Addr), failureTimeoutMs)
	s.Watcher = start(t, conf, []string{"--sentinel"})

	watcher := redis.NewSentinelClient(&redis.Options{Addr: s.Watcher.Addr})
	defer watcher.Close()
	require.Eventually(t, func() bool {
		replicas := watcher.Replicas(t.Context(), masterName).Val()
		return len(replicas) == 1 && replicas[0]["master-link-status"] == "ok"
	}, patience, pollInterval, "Sentinel did not find the replica")
	return s
}

// URL is the set's address as --redis-url takes it.
func (s *Sentinel) URL() string { return "redis+sentinel://" + s.Watcher.Addr + "/" + masterName }

func awaitSync(t testing.TB, replica *Server) {
	t.Helper()
	client := replica.Client()
	require.Eventually(t, func() bool {
		return client.InfoMap(t.Context(), "replication").Item("Replication", "master_link_status") == "up"
	}, patience, pollInterval, "the replica did not sync")
}

// Cluster is a Redis Cluster whose slots start out split evenly over three primaries.
type Cluster struct {
	Primaries []*Server

	t     testing.TB
	args  []string
	nodes []*Server
}

// StartCluster gives every node the extra settings, and returns once each serves its slots.
func StartCluster(t testing.TB, extraArgs ...string) *Cluster {
	t.Helper()
	const primaries, slots = 3, 16384
	c := &Cluster{t: t, args: extraArgs}
	for i := range primaries {
		node := c.addNode()
		require.NoError(t, node.Client().ClusterAddSlotsRange(t.Context(), i*slots/primaries, (i+1)*slots/primaries-1).Err())
		c.Primaries = append(c.Primaries, node)
	}
	c.awaitSlots()
	return c
}

func (c *Cluster) awaitSlots() {
	c.t.Helper()
	c.awaitEverywhere("a node did not learn who has every slot", func(node *redis.Client) bool {
		return strings.Contains(node.ClusterInfo(c.t.Context()).Val(), "cluster_state:ok")
	})
}

// URL is the cluster's address as --redis-url takes it.
func (c *Cluster) URL() string {
	var addrs []string
	for _, node := range c.Primaries {
		addrs = append(addrs, node.Addr)
	}
	return "redis+cluster://" + strings.Join(addrs, ",")
}

// Owner returns the one of Primaries that holds key now, or nil.
func (c *Cluster) Owner(key string) *Server {
	for _, node := range c.Primaries {
		if node.Client().Exists(c.t.Context(), key).Val() == 1 {
			return node
		}
	}
	return nil
}

// AddReplica returns a node that is ready to take over from primary.
func (c *Cluster) AddReplica(primary *Server) *Server {
	c.t.Helper()
	replica := c.addNode()
	client, primaryID := replica.Client(), c.id(primary)
	require.EventuallyWithT(c.t, func(t *assert.CollectT) {
		assert.NoError(t, client.ClusterReplicate(c.t.Context(), primaryID).Err())
	}, patience, pollInterval)
	awaitSync(c.t, replica)
	c.awaitSlots() // a replica that knows of no slots of its primary never stands for election
	c.awaitEverywhere("the cluster did not learn of the replica", func(node *redis.Client) bool {
		return strings.Contains(node.ClusterNodes(c.t.Context()).Val(), "slave "+primaryID)
	})
	return replica
}

// MoveSlot moves key's slot to another primary as `redis-cli --cluster reshard` does: ten keys at a time,
// so that for a while the slot is split. It calls between after each ten.
func (c *Cluster) MoveSlot(key string, to *Server, between func()) {
	c.t.Helper()
	ctx, from := c.t.Context(), c.Owner(key)
	source, target := from.Client(), to.Client()
	slot := int(source.ClusterKeySlot(ctx, key).Val())
	require.NoError(c.t, target.Do(ctx, "cluster", "setslot", slot, "importing", c.id(from)).Err())
	require.NoError(c.t, source.Do(ctx, "cluster", "setslot", slot, "migrating", c.id(to)).Err())
	for {
		keys, err := source.ClusterGetKeysInSlot(ctx, slot, 10).Result()
		require.NoError(c.t, err)
		if len(keys) == 0 {
			break
		}
		migrate := []any{"migrate", "127.0.0.1", Port(to.Addr), "", 0, patience.Milliseconds(), "keys"}
		for _, key := range keys {
			migrate = append(migrate, key)
		}
		require.NoError(c.t, source.Do(ctx, migrate...).Err())
		between()
	}
	for _, node := range []*redis.Client{target, source} {
		require.NoError(c.t, node.Do(ctx, "cluster", "setslot", slot, "node", c.id(to)).Err())
	}
}

func (c *Cluster) addNode() *Server {
	busPort := Port(FreeAddr(c.t))
	node := Start(c.t, slices.Concat(promptSync, c.args, []string{
		"--cluster-enabled", "yes", "--cluster-port", busPort, "--cluster-node-timeout", failureTimeoutMs,
	})...)
	c.nodes = append(c.nodes, node)
	// Distinct epochs spare the nodes settling a tie, in which a moved slot can be handed back.
	require.NoError(c.t, node.Client().Do(c.t.Context(), "cluster", "set-config-epoch", len(c.nodes)).Err())
	for _, other := range c.nodes[:len(c.nodes)-1] {
		require.NoError(c.t, other.Client().Do(c.t.Context(), "cluster", "meet", "127.0.0.1", Port(node.Addr), busPort).Err())
	}
	return node
}

func (c *Cluster) id(node *Server) string {
	id, err := node.Client().ClusterMyID(c.t.Context()).Result()
	require.NoError(c.t, err)
	return id
}

func (c *Cluster) awaitEverywhere(failure string, holds func(*redis.Client) bool) {
	c.t.Helper()
	for _, node := range c.nodes {
		client := node.Client()
		require.Eventually(c.t, func() bool { return holds(client) }, patience, pollInterval, failure)
	}
}
