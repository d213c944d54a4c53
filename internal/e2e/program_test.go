package e2e

import (
	"net"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/fasthttp/websocket"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pulseboard/internal/privateredis"
	"pulseboard/internal/redistest"
)

// privateRedisPID asks the Redis that a running server keeps in dir.
func privateRedisPID(t *testing.T, dir string) int {
	t.Helper()
	private, err := privateredis.Attach(t.Context(), privateredis.Options{Dir: dir})
	require.NoError(t, err)
	defer func() { assert.NoError(t, private.Stop()) }()
	options, err := redis.ParseURL(private.URL())
	require.NoError(t, err)
	client := redis.NewClient(options)
	defer client.Close()
	pid, err := strconv.Atoi(client.InfoMap(t.Context(), "server").Item("Server", "process_id"))
	require.NoError(t, err)
	return pid
}

func TestProgramStoresPendingClicksOnASignalAndResumesAfterIt(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			m := newMachine(t, "PULSEBOARD_CLICK_RATE=0", "PULSEBOARD_TTL=5m")
			first := m.serve()
			mia := first.dial()
			login := mia.joinWith(object{"nickname": "mia"}).Get("loginTime").Str
			mia.click(500)
			require.NoError(t, first.signal(signal))
			assert.Equal(t, websocket.CloseGoingAway, mia.awaitClose())

			second := m.serve()
			assert.Equal(t, []string{"mia:500"}, second.ranking("live"))
			assert.Equal(t, login, second.dial().joinWith(object{"token": mia.Token}).Get("loginTime").Str)
		})
	}
}

func TestProgramKilledTakesItsRedisAlongAndKeepsWhatItShowed(t *testing.T) {
	t.Parallel()
	// A short path, so that the test can dial the socket in it.
	dir := shortTempDir(t)
	m := newMachine(t, "PULSEBOARD_DATA_DIR="+dir, "PULSEBOARD_TTL=5m")
	first := m.serve()
	mia := first.join("mia")
	mia.click(7)
	mia.awaitRanks("live", "mia:7")
	redisListens := func() bool {
		conn, err := net.Dial("unix", filepath.Join(dir, "redis.sock"))
		return err == nil && conn.Close() == nil
	}
	require.True(t, redisListens())

	require.Error(t, first.signal(syscall.SIGKILL))
	eventuallyEqual(t, false, redisListens)
	m.serve().resume(mia.Token).awaitRanks("live", "mia:7")
}

func TestProgramRestartsItsRedisUnderPlayers(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), strings.Repeat("a long name ", 15))
	s := newMachine(t).serve("--data-dir", dir, "--ttl=5m")
	mia := s.dial()
	login := mia.joinWith(object{"nickname": "mia"}).Get("loginTime").Str
	mia.click(2)
	mia.awaitRanks("live", "mia:2")

	require.NoError(t, syscall.Kill(privateRedisPID(t, dir), syscall.SIGKILL))
	mia.click(3)
	mia.awaitRanks("live", "mia:5")
	assert.Equal(t, login, s.dial().joinWith(object{"token": mia.Token}).Get("loginTime").Str)
	require.NoError(t, s.stop())
	assert.Contains(t, s.logs.String(), "the private Redis died")
}

func TestProgramRefusesASecondServerOnItsFolder(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	first := m.serve()
	assert.Contains(t, m.fails(), "in use by another Pulseboard")
	assert.Equal(t, http.StatusOK, first.get("/readyz").Status)
}

func TestProgramNamesItsBuild(t *testing.T) {
	t.Parallel()
	assert.Contains(t, newMachine(t).succeeds("version"), "pulseboard 1.2.3")
}

func TestProgramPrintsItsKeysOnRequestAndNeverLogsThem(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	assert.Contains(t, m.fails("keys"), "no data folder")
	s := m.start()
	keys := m.keys()
	mia := s.join("mia")
	assert.Equal(t, http.StatusOK, s.request(keys["PULSEBOARD_ADMIN_KEY"], http.MethodGet, "/api/status", nil).Status)
	assert.Equal(t, http.StatusForbidden, s.request(mia.Token, http.MethodGet, "/api/status", nil).Status)
	require.NoError(t, s.stop())

	assert.Equal(t, keys, m.keys(), "with no server running")
	for _, secret := range keys {
		assert.NotContains(t, s.logs.String(), secret)
	}
	assert.NotContains(t, s.logs.String(), mia.Token)
}

func TestProgramNeverPrintsTheRedisPassword(t *testing.T) {
	t.Parallel()
	addr := redistest.Start(t, "--requirepass", "the-right-one").Addr
	for url, cause := range map[string]string{
		"redis://:hunter2@" + addr:                 "WRONGPASS",
		"redis://:hunter2%zz@" + addr:              "percent-encode",
		"redis://:hunter2/x@" + addr:               "percent-encode",
		"redis+sentinel://:hunter2@" + addr:        "MASTER",
		"redis+cluster://:hunter2@" + addr:         "WRONGPASS",
		"redis+cluster://:hunter2/x@" + addr + ",": "percent-encode",
	} {
		for _, command := range []string{"serve", "keys", "doctor"} {
			output := newMachine(t).fails(command, "--redis-url", url)
			assert.Contains(t, output, cause, "%s %s", command, url)
			assert.NotContains(t, output, "hunter2")
		}
	}
}

func TestProgramOutlivesMoreSocketsThanFileDescriptors(t *testing.T) {
	t.Parallel()
	const fileLimit = 128
	m := newMachine(t)
	m.launcher = []string{"/bin/sh", "-c", "ulimit -n " + strconv.Itoa(fileLimit) + ` && exec "$@"`, "sh"}
	s := m.serve("--redis-url", redistest.Start(t).URL(), "--ip-limit=0")
	mia := s.join("mia")

	var accepted []*client
	for range 2 * fileLimit {
		conn, reply, err := websocket.DefaultDialer.Dial(s.socketURL(), nil)
		if err == nil {
			require.NoError(t, reply.Body.Close())
			accepted = append(accepted, newClient(t, conn))
		}
	}
	assert.NotEmpty(t, accepted)
	assert.Less(t, len(accepted), fileLimit)
	mia.click(1)
	mia.awaitRanks("live", "mia:1")

	for _, c := range accepted {
		c.close()
	}
	eventuallyEqual(t, true, func() bool {
		reply, err := s.http.Get(s.URL + "/readyz")
		return err == nil && reply.Body.Close() == nil && reply.StatusCode == http.StatusOK
	})
	s.join("zed").awaitRanks("live", "mia:1", "zed:0")
}
