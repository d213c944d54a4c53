package redistest_test

import (
	"os"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"pulseboard/internal/redistest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// proxied returns a client that does not hide faults by retrying.
func proxied(t *testing.T) (*redistest.Server, *redistest.Proxy, *redis.Client) {
	t.Helper()
	server := redistest.Start(t)
	proxy := redistest.NewProxy(t, server.Addr)
	client := redis.NewClient(&redis.Options{Addr: proxy.Addr, MaxRetries: -1, ReadTimeout: time.Minute})
	t.Cleanup(func() { _ = client.Close() })
	require.NoError(t, client.Ping(t.Context()).Err())
	return server, proxy, client
}

func TestDroppedReplyStillRunsTheCommand(t *testing.T) {
	t.Parallel()
	_, proxy, client := proxied(t)
	dropped := proxy.DropReply("INCR")
	require.NoError(t, client.Ping(t.Context()).Err())
	require.Error(t, client.Incr(t.Context(), "n").Err())
	<-dropped
	assert.EqualValues(t, 2, client.Incr(t.Context(), "n").Val())
}

func TestCutAndRefuseLastUntilResume(t *testing.T) {
	t.Parallel()
	_, proxy, client := proxied(t)
	proxy.Refuse()
	proxy.Cut()
	require.Error(t, client.Ping(t.Context()).Err())
	require.Error(t, client.Ping(t.Context()).Err())
	proxy.Resume()
	require.NoError(t, client.Ping(t.Context()).Err())
}

func TestStalledRequestArrivesAfterResume(t *testing.T) {
	t.Parallel()
	server, proxy, client := proxied(t)
	direct := server.Client()
	arrived := func() bool { return direct.Exists(t.Context(), "n").Val() == 1 }
	proxy.Stall()
	require.ErrorIs(t, client.WithTimeout(100*time.Millisecond).Incr(t.Context(), "n").Err(), os.ErrDeadlineExceeded)
	require.False(t, arrived())
	proxy.Resume()
	require.Eventually(t, arrived, time.Minute, 10*time.Millisecond)
}

func TestBlackholeSilencesOnlyTheSubscriber(t *testing.T) {
	t.Parallel()
	_, proxy, client := proxied(t)
	subscriber := client.Subscribe(t.Context(), "news")
	defer subscriber.Close()
	_, err := subscriber.Receive(t.Context())
	require.NoError(t, err)

	require.Equal(t, 1, proxy.Blackhole("subscribe"))
	require.EqualValues(t, 1, client.Publish(t.Context(), "news", "hello").Val())
	_, err = subscriber.ReceiveTimeout(t.Context(), 100*time.Millisecond)
	require.ErrorIs(t, err, os.ErrDeadlineExceeded)
}

func TestRestartKeepsPortAndData(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t, "--requirepass", "secret")
	client := server.Client()
	require.NoError(t, client.Set(t.Context(), "k", "v", 0).Err())
	server.Restart("--notify-keyspace-events", "")
	assert.Equal(t, "v", client.Get(t.Context(), "k").Val())
	assert.Equal(t, map[string]string{"notify-keyspace-events": ""}, client.ConfigGet(t.Context(), "notify-keyspace-events").Val())
}
