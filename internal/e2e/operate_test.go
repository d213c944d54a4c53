package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pulseboard/internal/doctor"
	"pulseboard/internal/redistest"
)

func readProjectFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("../..", path))
	require.NoError(t, err)
	return string(text)
}

func TestDoctorPassesThePrivateRedisRunningOrNot(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	s := m.serve()
	assert.Regexp(t, `ok +notification delivery`, m.succeeds("doctor"))
	require.NoError(t, s.stop())
	assert.Regexp(t, `ok +data +The game is stored`, m.succeeds("doctor"))
}

func TestARedisThatCanLoseScoresIsNamedEverywhere(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t, "--appendonly", "no", "--maxmemory-policy", "allkeys-lru")
	m := newMachine(t, "PULSEBOARD_REDIS_URL="+redis.URL())
	s := m.serve()
	for _, report := range []string{s.logs.String(), s.admin(http.MethodGet, "/api/status", nil).Body, m.fails("doctor")} {
		assert.Contains(t, report, "maxmemory-policy noeviction")
		assert.Contains(t, report, "appendonly yes")
	}
}

func TestDataOfANewerFormatIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t, "--notify-keyspace-events", "")
	client := redis.Client()
	require.NoError(t, client.HSet(t.Context(), "pb:{default}:meta", "format", 999).Err())
	logSize := func() string {
		return client.InfoMap(t.Context(), "persistence").Item("Persistence", "aof_current_size")
	}
	before := logSize()

	m := newMachine(t, "PULSEBOARD_REDIS_URL="+redis.URL())
	assert.Contains(t, m.fails("serve", "--admin-key="+adminKey), "newer Pulseboard")
	assert.Contains(t, m.fails("keys"), "newer Pulseboard")
	assert.Contains(t, m.fails("export", filepath.Join(t.TempDir(), "backup")), "newer Pulseboard")
	assert.Equal(t, before, logSize(), "something was written")
	assert.Contains(t, m.fails("doctor"), "newer Pulseboard")
}

func TestTheDocumentedACLRunsTheGame(t *testing.T) {
	t.Parallel()
	command := regexp.MustCompile(`(?s)ACL SETUSER pulseboard on '>PASSWORD' (.*?)\n` + "```").FindStringSubmatch(readProjectFile(t, "docs/operations.md"))
	require.NotNil(t, command)
	rules := strings.Fields(strings.NewReplacer("'", "", `\`, "").Replace(command[1]))
	require.Equal(t, strings.Fields(doctor.LeastACL("pb:{default}:")), rules)

	redis := redistest.Start(t, append([]string{"--user", "pulseboard", "on", ">secret"}, rules...)...)
	m := newMachine(t, "PULSEBOARD_REDIS_URL=redis://pulseboard:secret@"+redis.Addr+"/3")
	s := m.serve("--ttl=1s")
	s.join("mia").click(2)
	s.awaitRanking("alltime", "mia:2")
	requireNotificationsWork(t, s.server, s.server)
	s.admin(http.MethodPost, "/api/boards/daily/reset", nil)
	s.admin(http.MethodPut, "/api/bans/zed", nil)
	m.succeeds("doctor")
	m.succeeds("export", filepath.Join(t.TempDir(), "backup"))

	refusals, err := redis.Client().ACLLog(t.Context(), 100).Result()
	require.NoError(t, err)
	for _, refusal := range refusals {
		assert.Equal(t, "config|get", refusal.Object, "only the optional CONFIG may be refused")
	}
}

func TestBackupAndRestoreAsDocumented(t *testing.T) {
	t.Parallel()
	dir, backup := t.TempDir(), filepath.Join(t.TempDir(), "backup")
	m := newMachine(t, "PULSEBOARD_DATA_DIR="+dir)
	original := m.serve()
	mia := original.join("mia")
	mia.click(3)
	original.awaitRanking("alltime", "mia:3")
	requireRestored := func(s *program) {
		s.resume(mia.Token).click(1)
		s.awaitRanking("alltime", "mia:4")
	}

	m.succeeds("export", backup)
	imported := newMachine(t)
	imported.succeeds("import", backup)
	requireRestored(imported.serve())

	require.NoError(t, original.stop())
	copied := t.TempDir()
	require.NoError(t, os.CopyFS(copied, os.DirFS(dir)))
	requireRestored(m.serve("--data-dir", copied))
}

func TestAlertRulesUseMetricsThatExist(t *testing.T) {
	t.Parallel()
	s := startAlone(t)
	s.get("/api/boards/missing") // a refusal, which gives that counter its first series
	scrape := s.admin(http.MethodGet, "/metrics", nil).Body
	names := regexp.MustCompile(`pulseboard_\w+`).FindAllString(readProjectFile(t, "scripts/deploy/alerts.yml"), -1)
	require.NotEmpty(t, names)
	for _, name := range names {
		assert.Regexp(t, `(?m)^`+name+`[ {]`, scrape)
	}
}
