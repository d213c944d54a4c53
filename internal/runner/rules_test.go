package runner

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

const smallRulesFile = `{
	"stages": [{"fromMs": 0, "perSecond": 10}, {"fromMs": 4000, "perSecond": 20}],
	"items": [
		{"kind": "coin", "score": 30, "fromStage": 1, "everyMs": 4000},
		{"kind": "gem", "score": 100, "fromStage": 2, "everyMs": 4000}
	],
	"maxMs": 8000
}`

func load(t *testing.T, content string) (Rules, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rules.json")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return Load(path)
}

func TestLoadReadsFilesAsEditorsSaveThem(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(smallRulesFile)
	require.NoError(t, err)
	for name, content := range map[string]string{
		"plain":  smallRulesFile,
		"BOM":    "\uFEFF" + smallRulesFile,
		"CRLF":   strings.ReplaceAll(smallRulesFile, "\n", "\r\n"),
		"UTF-16": utf16,
	} {
		rules, err := load(t, content)
		require.NoError(t, err, name)
		assert.Equal(t, smallRules, rules, name)
	}
}

func TestAToleranceOfZeroIsKept(t *testing.T) {
	rules, err := load(t, strings.Replace(smallRulesFile, `"maxMs"`, `"tolerance": 0, "maxMs"`, 1))
	require.NoError(t, err)
	assert.Zero(t, rules.Tolerance)
}

func TestLoadNamesTheFieldAndTheCause(t *testing.T) {
	for _, mistake := range []struct{ right, wrong, message string }{
		{smallRulesFile, ``, "line 1: not valid JSON"},
		{smallRulesFile, `[]`, "the top level must be an object"},
		{smallRulesFile, `{"maxMs": 1, "stages": [], "items": []}`, "stages must be a list of 1 to 100 entries, not []"},
		{smallRulesFile, `{"stages": [], "items": []}`, "maxMs is missing"},
		{`8000`, `8000,`, "line 8: not valid JSON"},
		{`8000`, `8000, "maxMs": 9000`, `the top level has the field "maxMs" twice`},
		{`8000`, `"8s"`, `maxMs must be a whole number from 1 to 86400000, not "8s"`},
		{`8000`, `8000, "tolerance": -1`, "tolerance must be a whole number from 0"},
		{`8000`, `4000`, "stages[1].fromMs must be less than maxMs (4000)"},
		{`8000`, `8000000`, "items would appear up to 3999 times in a run, and the limit is 2000"},
		{`"fromMs": 0`, `"fromMs": 5`, "stages[0].fromMs must be 0"},
		{`"fromMs": 4000`, `"fromMs": 0`, "stages[1].fromMs must be later than the stage before it (0)"},
		{`, "perSecond": 20`, ``, "stages[1].perSecond is missing"},
		{`"perSecond": 20`, `"perSecond": 2.5`, "stages[1].perSecond must be a whole number from 0 to 1000000, not 2.5"},
		{`"perSecond": 20`, `"per_second": 20`, `stages[1] has an unknown field "per_second" (the fields are fromMs, perSecond)`},
		{`"gem"`, `"coin"`, `items[1].kind repeats "coin"`},
		{`"gem"`, `7`, "items[1].kind must be a string"},
		{`"score": 100`, `"score": 1e18`, "items[1].score must be a whole number from 0 to 1000000000"},
		{`"fromStage": 2`, `"fromStage": 3`, "items[1].fromStage must be a whole number from 1 to 2, not 3"},
		{`"everyMs": 4000`, `"everyMs": 0`, "items[0].everyMs must be a whole number from 1"},
	} {
		_, err := load(t, strings.Replace(smallRulesFile, mistake.right, mistake.wrong, 1))
		require.ErrorContains(t, err, "rules.json: "+mistake.message)
	}
}

func TestLoadReportsAMissingFile(t *testing.T) {
	_, err := Load(filepath.Join(t.TempDir(), "absent.json"))
	require.ErrorIs(t, err, os.ErrNotExist)
}

func TestRulesSurviveBeingStoredWithARun(t *testing.T) {
	stored, err := json.Marshal(Default())
	require.NoError(t, err)
	var rules Rules
	require.NoError(t, json.Unmarshal(stored, &rules))
	assert.Equal(t, Default(), rules)
}
