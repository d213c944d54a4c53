// Package runner decides whether a run of a time-and-items game could have earned the score it claims.
// It keeps no state: a run is its rules, its seed and the time that has passed since it began.
package runner

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Together these keep every score, and every step towards one, exact in a browser's doubles.
const (
	maxRunMs     = 24 * 60 * 60 * 1000
	maxPerSecond = 1_000_000
	maxPoints    = 1_000_000_000
	maxStages    = 100
	maxItems     = 2000 // a GameEnd that lists them all still fits in one 16 KiB frame
	maxKindBytes = 32
)

const defaultTolerance = 5

//go:embed rules.json
var builtInRules []byte

// Rules say what a run can earn.
type Rules struct {
	Stages    []Stage    `json:"stages"`
	Items     []ItemKind `json:"items"`
	MaxMs     int64      `json:"maxMs"`
	Tolerance int64      `json:"tolerance"`
}

// Stage pays PerSecond points from FromMs until the next stage begins.
type Stage struct {
	FromMs    int64 `json:"fromMs"`
	PerSecond int64 `json:"perSecond"`
}

// ItemKind appears once in every EveryMs, from the start of stage FromStage (the first is 1).
type ItemKind struct {
	Kind      string `json:"kind"`
	Score     int64  `json:"score"`
	FromStage int64  `json:"fromStage"`
	EveryMs   int64  `json:"everyMs"`
}

// Default returns the rules of the built-in runner.
func Default() Rules {
	rules, err := parseRules(builtInRules)
	if err != nil {
		panic(fmt.Errorf("built-in rules: %w", err))
	}
	return rules
}

// Load reads a rules file. Its error names the field that is wrong, and why.
func Load(path string) (Rules, error) {
	data, err := os.ReadFile(path) //nolint:gosec // The operator chooses the file.
	if err != nil {
		return Rules{}, fmt.Errorf("rules file: %w", err)
	}
	rules, err := parseRules(data)
	if err != nil {
		return Rules{}, fmt.Errorf("rules file %s: %w", path, err)
	}
	return rules, nil
}

func parseRules(data []byte) (Rules, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil {
		return Rules{}, err
	}
	// gjson does not say where a syntax error is.
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(any))); ok {
		return Rules{}, fmt.Errorf("line %d: not valid JSON: %w", 1+strings.Count(text[:max(0, syntax.Offset-1)], "\n"), syntax)
	}

	file := newDocument(gjson.Parse(text))
	file.allowOnly("stages", "items", "maxMs", "tolerance")
	rules := Rules{MaxMs: file.get("maxMs").integer(1, maxRunMs), Tolerance: defaultTolerance}
	if tolerance := file.get("tolerance"); tolerance.value.Exists() {
		rules.Tolerance = tolerance.integer(0, maxPoints)
	}
	for _, stage := range file.get("stages").list(1, maxStages) {
		rules.addStage(stage)
	}
	for _, kind := range file.get("items").list(0, maxItems) {
		rules.addItemKind(kind)
	}
	if err := file.err(); err != nil {
		return Rules{}, err
	}
	if count := rules.mostItems(); count > maxItems {
		return Rules{}, fmt.Errorf("items would appear up to %d times in a run, and the limit is %d: raise everyMs or lower maxMs", count, maxItems)
	}
	return rules, nil
}

func (r *Rules) addStage(entry field) {
	entry.allowOnly("fromMs", "perSecond")
	from := entry.get("fromMs")
	stage := Stage{FromMs: from.integer(0, maxRunMs), PerSecond: entry.get("perSecond").integer(0, maxPerSecond)}
	switch previous := len(r.Stages) - 1; {
	case previous < 0 && stage.FromMs != 0:
		from.fail("must be 0: the first stage begins with the run")
	case previous >= 0 && stage.FromMs <= r.Stages[previous].FromMs:
		from.fail("must be later than the stage before it (%d)", r.Stages[previous].FromMs)
	case stage.FromMs >= r.MaxMs:
		from.fail("must be less than maxMs (%d), or the stage is never reached", r.MaxMs)
	}
	r.Stages = append(r.Stages, stage)
}

func (r *Rules) addItemKind(entry field) {
	entry.allowOnly("kind", "score", "fromStage", "everyMs")
	kind := ItemKind{
		Kind:      entry.get("kind").text(maxKindBytes),
		Score:     entry.get("score").integer(0, maxPoints),
		FromStage: entry.get("fromStage").integer(1, int64(len(r.Stages))),
		EveryMs:   entry.get("everyMs").integer(1, maxRunMs),
	}
	if slices.ContainsFunc(r.Items, func(other ItemKind) bool { return other.Kind == kind.Kind }) {
		entry.get("kind").fail("repeats %q", kind.Kind)
	}
	r.Items = append(r.Items, kind)
}

func (r Rules) unlockMs(kind ItemKind) int64 {
	return r.Stages[kind.FromStage-1].FromMs
}

func (r Rules) mostItems() (count int64) {
	for _, kind := range r.Items {
		count += (r.MaxMs - r.unlockMs(kind) + kind.EveryMs - 1) / kind.EveryMs
	}
	return count
}
