package runner

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParseClaim(t *testing.T) {
	claim, err := ParseClaim([]byte(`{"type":"GameEnd","run":"r","elapsedMs":1.5e3,"items":[2,1.0],"score":45}`))
	require.NoError(t, err)
	assert.Equal(t, Claim{ElapsedMs: 1500, Items: []int64{2, 1}, Score: 45}, claim)
}

func TestParseClaimRefusesWhatIsNotAWholeNumber(t *testing.T) {
	for _, bad := range []string{`-1`, `1.5`, `1e400`, `9007199254740992`, `18446744073709551617`, `"7"`, `"NaN"`, `null`, `true`, `[7]`, `{}`} {
		for name, message := range map[string]string{
			"elapsedMs": `{"elapsedMs":` + bad + `,"items":[],"score":0}`,
			"items[1]":  `{"elapsedMs":0,"items":[1,` + bad + `],"score":0}`,
			"score":     `{"elapsedMs":0,"items":[],"score":` + bad + `}`,
		} {
			_, err := ParseClaim([]byte(message))
			require.EqualError(t, err, name+" must be a whole number from 0 to 9007199254740991, not "+bad)
		}
	}
}

func TestParseClaimRefusesAMalformedMessage(t *testing.T) {
	tooMany := strings.Repeat("1,", maxItems) + "1"
	for message, reason := range map[string]string{
		`{"items":[],"score":0}`:                              "elapsedMs is missing",
		`{"elapsedMs":0,"score":0}`:                           "items is missing",
		`{"elapsedMs":0,"items":[]}`:                          "score is missing",
		`{"elapsedMs":0,"items":1,"score":0}`:                 "items must be a list",
		`{"elapsedMs":0,"items":[` + tooMany + `],"score":0}`: "items must be a list of 0 to 2000",
		`{"elapsedMs":0,"items":[],"score":0`:                 "not valid JSON",
	} {
		_, err := ParseClaim([]byte(message))
		require.ErrorContains(t, err, reason)
	}
}

func TestVerifyGivesItsOwnFigure(t *testing.T) {
	for _, claimed := range []int64{65, 70, 75} {
		score, err := smallRules.Verify(1, Claim{ElapsedMs: 4000, Items: []int64{1}, Score: claimed}, 4*time.Second)
		require.NoError(t, err)
		assert.EqualValues(t, 70, score)
	}
}

func TestVerifyAcceptsAnItemFromTheMomentItAppears(t *testing.T) {
	at := smallRules.Course(1).Items[0].AtMs
	_, err := smallRules.Verify(1, Claim{ElapsedMs: at, Items: []int64{1}, Score: at/100 + 30}, time.Hour)
	require.NoError(t, err)
	_, err = smallRules.Verify(1, Claim{ElapsedMs: at - 1, Items: []int64{1}, Score: at/100 + 30}, time.Hour)
	require.ErrorContains(t, err, "item 1 had not appeared")
}

func TestVerifyRefusesForgeries(t *testing.T) {
	for name, forgery := range map[string]struct {
		claim  Claim
		passed time.Duration
		reason string
	}{
		"more time than passed":  {Claim{4006, nil, 40}, 4 * time.Second, "only 4000 ms have passed"},
		"a clock that went back": {Claim{4000, nil, 40}, -time.Hour, "have passed"},
		"past the longest run":   {Claim{8001, nil, 120}, time.Hour, "the longest run is 8000 ms"},
		"time that overflows":    {Claim{math.MaxInt64, nil, 0}, time.Hour, "the longest run is 8000 ms"},
		"an invented item":       {Claim{4000, []int64{4}, 70}, time.Hour, "item 4 was not scheduled"},
		"item zero":              {Claim{4000, []int64{0}, 70}, time.Hour, "item 0 was not scheduled"},
		"an item from later":     {Claim{3999, []int64{2}, 70}, time.Hour, "item 2 had not appeared"},
		"an item twice":          {Claim{4000, []int64{1, 1}, 100}, time.Hour, "item 1 is listed twice"},
		"too high a score":       {Claim{4000, []int64{1}, 76}, time.Hour, "score is 76, but the rules give 70"},
		"too low a score":        {Claim{4000, []int64{1}, 64}, time.Hour, "score is 64, but the rules give 70"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := smallRules.Verify(1, forgery.claim, forgery.passed)
			require.ErrorContains(t, err, forgery.reason)
		})
	}
}

func TestHonestRunsAreNeverRefused(t *testing.T) {
	rules := Default()
	random := rand.New(rand.NewPCG(5, 10_000))
	for range 10_000 {
		seed := random.Uint64()
		message, played := playHonestly(t, rules.Course(seed), random)

		passed := time.Duration(float64(played) / (1 + (random.Float64()-0.5)/500))          // the clocks differ by up to 0.1%
		for _, delay := range []time.Duration{5 * time.Second, 5 * time.Second, time.Hour} { // lag each way, and a pause
			if random.IntN(2) == 0 {
				passed += time.Duration(random.Int64N(int64(delay)))
			}
		}

		claim, err := ParseClaim(message)
		require.NoError(t, err)
		_, err = rules.Verify(seed, claim, passed)
		require.NoError(t, err, "seed %d", seed)
	}
}

// playHonestly scores as a simple client would: frame by frame, in floating point.
func playHonestly(t *testing.T, course Course, random *rand.Rand) (gameEnd []byte, played time.Duration) {
	t.Helper()
	frameMs := 1000 / []float64{30, 60, 144}[random.IntN(3)]
	crashMs := min(random.ExpFloat64()*90_000, float64(course.MaxMs))
	var nowMs, points float64
	for stage := 0; nowMs+frameMs <= crashMs; nowMs += frameMs {
		if stage+1 < len(course.Stages) && nowMs >= float64(course.Stages[stage+1].FromMs) {
			stage++
		}
		points += float64(course.Stages[stage].PerSecond) * frameMs / 1000
	}
	claim := Claim{ElapsedMs: int64(nowMs), Items: []int64{}, Score: int64(points)}
	for _, item := range course.Items {
		if item.AtMs <= claim.ElapsedMs && random.IntN(4) > 0 {
			claim.Items = append(claim.Items, item.ID)
			claim.Score += item.Score
		}
	}
	gameEnd, err := json.Marshal(claim)
	require.NoError(t, err)
	return gameEnd, time.Duration(nowMs * float64(time.Millisecond))
}
