package doctor_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pulseboard/internal/doctor"
	"pulseboard/internal/redistest"
)

var noConfig = []string{"--rename-command", "CONFIG", ""}

// problems leaves out the file limit, which depends on who runs the tests.
func problems(findings []doctor.Finding) []doctor.Finding {
	return slices.DeleteFunc(findings, func(f doctor.Finding) bool { return f.Level == doctor.OK || f.Check == "file limit" })
}

func TestSoundSettingsPass(t *testing.T) {
	t.Parallel()
	for name, settings := range map[string][]string{
		"as shipped":     nil,
		"every flag":     {"--notify-keyspace-events", "KEA"},
		"CONFIG refused": noConfig,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			findings := doctor.Inspect(t.Context(), redistest.Start(t, settings...).Client())
			assert.Len(t, findings, 6)
			assert.Empty(t, problems(findings))
		})
	}
}

func TestEachUnsoundSettingIsNamedWithItsFix(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		settings []string
		check    string
		level    doctor.Level
		fix      string
	}{
		{[]string{"--notify-keyspace-events", ""}, "notification flags", doctor.Warning, "notify-keyspace-events Ex"},
		{[]string{"--notify-keyspace-events", "Kg"}, "notification flags", doctor.Warning, "notify-keyspace-events gKEx"},
		{[]string{"--maxmemory-policy", "allkeys-lru"}, "eviction", doctor.Serious, "noeviction"},
		{append([]string{"--maxmemory-policy", "allkeys-lfu"}, noConfig...), "eviction", doctor.Serious, "noeviction"},
		{[]string{"--maxmemory-policy", "volatile-lru"}, "eviction", doctor.Warning, "noeviction"},
		{[]string{"--appendonly", "no"}, "persistence", doctor.Serious, "appendonly yes"},
		{[]string{"--appendonly", "no", "--save", "60", "1"}, "persistence", doctor.Warning, "appendonly yes"},
		{append([]string{"--appendonly", "no"}, noConfig...), "persistence", doctor.Warning, "AOF"},
		{[]string{"--appendfsync", "everysec"}, "persistence", doctor.Warning, "appendfsync always"},
		{[]string{"--maxmemory", "0"}, "memory", doctor.Warning, "maxmemory"},
		{[]string{"--maxmemory", "100000gb"}, "memory", doctor.Warning, "maxmemory"},
		{[]string{"--maxmemory", "500kb"}, "memory", doctor.Serious, "more memory"},
		{[]string{"--user", "default", "on", "nopass", "+@all", "-info"}, "connection", doctor.Warning, "+info"},
	} {
		t.Run(strings.Join(c.settings, " "), func(t *testing.T) {
			t.Parallel()
			found := problems(doctor.Inspect(t.Context(), redistest.Start(t, c.settings...).Client()))
			require.Len(t, found, 1)
			assert.Equal(t, c.check, found[0].Check)
			assert.Equal(t, c.level, found[0].Level)
			assert.Contains(t, found[0].Fix, c.fix)
		})
	}
}

func TestFailedSaveIsSerious(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	client := server.Client()
	require.NoError(t, os.Mkdir(filepath.Join(server.Dir, "dump.rdb"), 0o700))
	require.NoError(t, client.BgSave(t.Context()).Err())
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		found := problems(doctor.Inspect(t.Context(), client))
		require.Len(c, found, 1)
		assert.Equal(c, doctor.Serious, found[0].Level)
		assert.Contains(c, found[0].Detail, "failed to write")
	}, time.Minute, 20*time.Millisecond)
}

func TestAbsentRedisIsSerious(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	server.Kill()
	found := problems(doctor.Inspect(t.Context(), server.Client()))
	require.Len(t, found, 1)
	assert.Equal(t, doctor.Serious, found[0].Level)
	assert.Contains(t, found[0].Detail, "connection refused")
}
