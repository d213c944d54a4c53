package privateredis_test

import (
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pulseboard/internal/privateredis"
)

func options(t *testing.T, dir string) privateredis.Options {
	t.Helper()
	conf, err := os.ReadFile("../../redis.conf")
	require.NoError(t, err)
	return privateredis.Options{Dir: dir, Conf: conf, Log: slog.New(slog.NewTextHandler(t.Output(), nil))}
}

func connect(t *testing.T, server *privateredis.Server) *redis.Client {
	t.Helper()
	parsed, err := redis.ParseURL(server.URL())
	require.NoError(t, err)
	client := redis.NewClient(parsed)
	t.Cleanup(func() { _ = client.Close() })
	return client
}

// start runs a Redis until the test ends.
func start(t *testing.T, dir string) *redis.Client {
	t.Helper()
	server, err := privateredis.Start(t.Context(), options(t, dir))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, server.Stop()) })
	return connect(t, server)
}

// seed leaves a stopped Redis with score=42 in dir.
func seed(t *testing.T, dir string) {
	t.Helper()
	server, err := privateredis.Start(t.Context(), options(t, dir))
	require.NoError(t, err)
	require.NoError(t, connect(t, server).Set(t.Context(), "score", 42, 0).Err())
	require.NoError(t, server.Stop())
}

func appendToLog(t *testing.T, dir, text string) {
	t.Helper()
	log, err := os.OpenFile(filepath.Join(dir, "appendonlydir", "appendonly.aof.1.incr.aof"), os.O_WRONLY|os.O_APPEND, 0)
	require.NoError(t, err)
	defer log.Close()
	_, err = log.WriteString(text)
	require.NoError(t, err)
}

func eachFile(t *testing.T, dir string, check func(fs.FileInfo)) {
	t.Helper()
	require.NoError(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && path != dir {
			check(info)
		}
		return err
	}))
}

func TestDataSurvivesInAFolderOfAnyName(t *testing.T) {
	t.Parallel()
	for kind, name := range map[string]string{
		"odd":  "a \"b' $c\n%41?#é",
		"long": filepath.Join(strings.Repeat("deep", 60), strings.Repeat("er", 100)),
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join(t.TempDir(), name)
			seed(t, dir)
			assert.Equal(t, "42", start(t, dir).Get(t.Context(), "score").Val())
		})
	}
}

func TestOnlyThisUserReachesRedisAndItsData(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	client := start(t, dir)
	assert.Equal(t, "0", client.ConfigGet(t.Context(), "port").Val()["port"])
	var names []string
	eachFile(t, dir, func(file fs.FileInfo) {
		names = append(names, file.Name())
		assert.Zero(t, file.Mode().Perm()&0o077, file.Name())
	})
	assert.Subset(t, names, []string{"redis.sock", "appendonlydir"})
}

func TestRedisComesBackAfterAKillInMidWrite(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	client := start(t, dir)
	require.NoError(t, client.Set(t.Context(), "score", 42, 0).Err())
	pid := func() string { return client.InfoMap(t.Context(), "server").Item("Server", "process_id") }
	first, err := strconv.Atoi(pid())
	require.NoError(t, err)

	appendToLog(t, dir, "*1\r\n$5\r\nMULTI\r\n*3\r\n$3\r\nSET\r\n$5\r\nsco")
	require.NoError(t, syscall.Kill(first, syscall.SIGKILL))

	require.Eventually(t, func() bool {
		now := pid()
		return now != "" && now != strconv.Itoa(first) && client.Get(t.Context(), "score").Val() == "42"
	}, time.Minute, 20*time.Millisecond)
}

func TestDamagedDataIsReportedInRedissWords(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	seed(t, dir)
	appendToLog(t, dir, "not a command\r\n")
	_, err := privateredis.Start(t.Context(), options(t, dir))
	require.ErrorContains(t, err, "check-aof")
}

func TestSecondServerOnAFolderIsRefused(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	client := start(t, dir)
	_, err := privateredis.Start(t.Context(), options(t, dir))
	require.ErrorContains(t, err, "in use by another Pulseboard")
	require.NoError(t, client.Ping(t.Context()).Err())
}

func TestMissingRedisGivesTheInstallCommand(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := privateredis.Start(t.Context(), options(t, t.TempDir()))
	require.ErrorContains(t, err, "install redis")
}

func TestAttachSharesARunningRedisAndLeavesItRunning(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	owner := start(t, dir)
	attached, err := privateredis.Attach(t.Context(), options(t, dir))
	require.NoError(t, err)
	require.NoError(t, connect(t, attached).Set(t.Context(), "score", 7, 0).Err())
	require.NoError(t, attached.Stop())
	assert.Equal(t, "7", owner.Get(t.Context(), "score").Val())
}

func TestAttachCreatesNoFolder(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "typo")
	_, err := privateredis.Attach(t.Context(), options(t, dir))
	require.ErrorContains(t, err, "no data folder")
	assert.NoDirExists(t, dir)
}

func TestAttachLeavesOnlyFilesOfTheFoldersOwner(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	owner := os.Geteuid()
	if owner == 0 {
		owner = 65534
		require.NoError(t, os.Chmod(filepath.Dir(dir), 0o711))
		require.NoError(t, os.Chown(dir, owner, owner))
	}
	attached, err := privateredis.Attach(t.Context(), options(t, dir))
	require.NoError(t, err)
	require.NoError(t, connect(t, attached).Set(t.Context(), "score", 7, 0).Err())
	require.NoError(t, attached.Stop())

	require.DirExists(t, filepath.Join(dir, "appendonlydir"))
	eachFile(t, dir, func(file fs.FileInfo) {
		assert.EqualValues(t, owner, file.Sys().(*syscall.Stat_t).Uid, file.Name())
	})
}
