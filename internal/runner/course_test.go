package runner

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var smallRules = Rules{
	Stages: []Stage{{FromMs: 0, PerSecond: 10}, {FromMs: 4000, PerSecond: 20}},
	Items: []ItemKind{
		{Kind: "coin", Score: 30, FromStage: 1, EveryMs: 4000},
		{Kind: "gem", Score: 100, FromStage: 2, EveryMs: 4000},
	},
	MaxMs:     8000,
	Tolerance: 5,
}

// The runner page's tests read the same file.
func TestScoringVectors(t *testing.T) {
	data, err := os.ReadFile("testdata/scoring.json")
	require.NoError(t, err)
	var vectors []struct {
		Course Course
		Runs   []struct {
			Name string
			Claim
		}
	}
	require.NoError(t, json.Unmarshal(data, &vectors))
	require.NotEmpty(t, vectors)
	for _, vector := range vectors {
		for _, run := range vector.Runs {
			assert.Equal(t, run.Score, vector.Course.score(run.ElapsedMs, run.Items), run.Name)
		}
	}
}

// If this changes, runs in progress during an upgrade are refused.
func TestASeedGivesTheSameCourseInEveryBuild(t *testing.T) {
	course, err := json.Marshal(smallRules.Course(1))
	require.NoError(t, err)
	assert.JSONEq(t, `{
		"stages": [{"fromMs": 0, "perSecond": 10}, {"fromMs": 4000, "perSecond": 20}],
		"items": [
			{"id": 1, "atMs": 1665, "score": 30, "kind": "coin"},
			{"id": 2, "atMs": 4843, "score": 30, "kind": "coin"},
			{"id": 3, "atMs": 7801, "score": 100, "kind": "gem"}
		],
		"maxMs": 8000
	}`, string(course))
	assert.NotEqual(t, smallRules.Course(1), smallRules.Course(2))
}

func TestEachKindAppearsOnceAnIntervalFromItsStage(t *testing.T) {
	rules := Default()
	for seed := range uint64(20) {
		seen := map[string][]int64{}
		var previous Item
		for _, item := range rules.Course(seed).Items {
			require.Equal(t, previous.ID+1, item.ID)
			require.GreaterOrEqual(t, item.AtMs, previous.AtMs)
			require.Less(t, item.AtMs, rules.MaxMs)
			seen[item.Kind] = append(seen[item.Kind], item.AtMs)
			previous = item
		}
		for _, kind := range rules.Items {
			unlock := rules.Stages[kind.FromStage-1].FromMs
			require.InDelta(t, (rules.MaxMs-unlock)/kind.EveryMs, len(seen[kind.Kind]), 1)
			for i, at := range seen[kind.Kind] {
				require.GreaterOrEqual(t, at, unlock)
				require.EqualValues(t, i, (at-unlock)/kind.EveryMs)
			}
		}
	}
}

func TestACourseWithoutItemsHasAnEmptyList(t *testing.T) {
	course, err := json.Marshal(Rules{Stages: smallRules.Stages, MaxMs: 8000}.Course(1))
	require.NoError(t, err)
	assert.Contains(t, string(course), `"items":[]`)
}
