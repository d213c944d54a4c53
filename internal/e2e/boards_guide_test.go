package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A block of commands, and the block that shows their output if one follows.
var guideStep = regexp.MustCompile("(?s)```sh\n(.*?)```(?:\n\n```json\n(.*?)```)?")

// guideOutput matches what the guide shows, where long lines are wrapped and … stands for any one value.
func guideOutput(shown string) string {
	unwrapped := strings.ReplaceAll(strings.TrimSpace(shown), "\n ", "")
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(unwrapped), "…", `[^",]+`) + "$"
}

func TestTheGuidesCommandsPrintWhatItShows(t *testing.T) {
	t.Parallel()
	steps := guideStep.FindAllStringSubmatch(readProjectFile(t, "docs/guide.md"), -1)
	require.Greater(t, len(steps), 1)
	serve, steps := strings.Fields(steps[0][1]), steps[1:]
	require.Equal(t, "pulseboard", serve[0])
	m := newMachine(t)
	server := m.start(serve[1:]...)

	const separator = "--- end of step ---"
	var script strings.Builder
	for _, step := range steps {
		script.WriteString(strings.ReplaceAll(step[1], "http://127.0.0.1:8080", server.URL) + "printf %s '" + separator + "'\n")
	}
	binary, err := buildProgram()
	require.NoError(t, err)
	shell := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", script.String())
	shell.Env = slices.Concat(m.env, []string{"PATH=" + filepath.Dir(binary) + ":" + os.Getenv("PATH")})
	output, err := shell.CombinedOutput()
	require.NoError(t, err, "%s", output)

	printed := strings.Split(string(output), separator)
	for i, step := range steps {
		assert.Regexp(t, guideOutput(step[2]), printed[i], step[1])
	}
	require.NoError(t, server.stop())
}

func TestEveryFlagIsInTheConfigurationPage(t *testing.T) {
	t.Parallel()
	names := func(pattern, text string) (flags []string) {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
			flags = append(flags, match[1])
		}
		return flags
	}
	offered := names(`(?m)^ +(--[a-z-]+)(?:=|  )`, newMachine(t).succeeds("serve", "--help"))
	require.NotEmpty(t, offered)
	assert.ElementsMatch(t, offered, names("(?m)^\\| `(--[a-z-]+)` \\|", readProjectFile(t, "docs/configuration.md")))
}
