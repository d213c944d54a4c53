package doctor_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pulseboard/internal/doctor"
	"pulseboard/internal/redistest"
	"pulseboard/internal/store"
)

var leastACL = doctor.LeastACL("pb:{default}:")

func examine(t *testing.T, url string) []doctor.Finding {
	t.Helper()
	db, err := store.Open(store.Options{URL: url, Game: "default"})
	require.NoError(t, err)
	defer db.Close()
	return doctor.Examine(t.Context(), db)
}

func examineAs(t *testing.T, rules string) []doctor.Finding {
	t.Helper()
	server := redistest.Start(t, strings.Fields("--user game on >secret "+rules)...)
	return examine(t, "redis://game:secret@"+server.Addr+"/3")
}

func TestLeastACLPassesEveryCheck(t *testing.T) {
	t.Parallel()
	findings := examineAs(t, leastACL)
	require.Len(t, findings, 9)
	assert.Regexp(t, `announced after \d+\.\d ms`, findings[7].Detail)
	assert.Empty(t, problems(findings))
}

func TestMissingRightIsNamed(t *testing.T) {
	t.Parallel()
	for change, named := range map[string]string{
		"-zadd -time":                   "cannot run a script",
		"-zadd -xadd":                   "for: xadd, zadd.",
		"resetkeys ~other:*":            "cannot run a script",
		"resetchannels &pb:{default}:*": "for: subscribe.",
		"resetchannels &__keyevent@*":   "for: ssubscribe, spublish.",
	} {
		t.Run(change, func(t *testing.T) {
			t.Parallel()
			found := problems(examineAs(t, leastACL+" "+change))
			require.Len(t, found, 1)
			assert.Equal(t, doctor.Serious, found[0].Level)
			assert.Contains(t, found[0].Detail, named)
			assert.Contains(t, found[0].Fix, leastACL)
		})
	}
}

func TestSilenceIsFoundWhenTheFlagsCannotBeRead(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t, append([]string{"--notify-keyspace-events", ""}, noConfig...)...)
	found := problems(examine(t, server.URL()))
	require.Len(t, found, 1)
	assert.Equal(t, "notification delivery", found[0].Check)
	assert.Contains(t, found[0].Fix, "notify-keyspace-events")
	assert.Zero(t, server.Client().DBSize(t.Context()).Val(), "the test key was left behind")
}

func TestScriptCommandsAreExactlyThoseInTheLua(t *testing.T) {
	t.Parallel()
	known, err := redistest.Start(t).Client().CommandList(t.Context(), nil).Result()
	require.NoError(t, err)
	quotedWord := regexp.MustCompile(`'([A-Z]+)'`)
	var used []string
	require.NoError(t, filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case slices.Contains([]string{".git", ".tools", "build", "frontend", "scripts"}, entry.Name()):
			return filepath.SkipDir
		case filepath.Ext(path) != ".lua" && filepath.Ext(path) != ".go", strings.HasSuffix(path, "_test.go"):
			return nil
		}
		source, err := os.ReadFile(path)
		for _, match := range quotedWord.FindAllStringSubmatch(string(source), -1) {
			if word := strings.ToLower(match[1]); slices.Contains(known, word) && !slices.Contains(used, word) {
				used = append(used, word)
			}
		}
		return err
	}))
	assert.ElementsMatch(t, used, doctor.ScriptCommands, "update ScriptCommands, and the ACL in docs/operations.md")
}
