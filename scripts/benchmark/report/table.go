// Package report turns measurements into a Markdown table of ratios and goals.
package report

import "strings"

// Header opens the table that rows are printed under.
const Header = "| Work | Pulseboard | Baseline | Ratio | Goal | Result |\n|---|---|---|---|---|---|"

// Row is one measurement, beside its baseline if it has one.
type Row struct {
	Work     string
	Product  Figure
	Baseline Figure
	Against  string // what the baseline is
	Goal     Goal
}

// Goal bounds a row's ratio, or its own figure when it has no baseline. The zero Goal is none.
type Goal struct {
	bound    float64
	relation string
}

// AtLeast is met by bound and anything above.
func AtLeast(bound float64) Goal { return Goal{bound, "≥"} }

// AtMost is met by bound and anything below.
func AtMost(bound float64) Goal { return Goal{bound, "≤"} }

func (g Goal) metBy(amount float64) bool {
	if g.relation == "≥" {
		return amount >= g.bound
	}
	return amount <= g.bound
}

// String is the row as a line of the table.
func (r Row) String() string {
	var baseline, ratio, goal, result string
	judged := r.Product
	if r.Baseline != (Figure{}) {
		judged = Figure{r.Product.Amount / r.Baseline.Amount, "×"}
		baseline, ratio = r.Baseline.String()+" ("+r.Against+")", judged.String()
	}
	if r.Goal != (Goal{}) {
		goal, result = r.Goal.relation+" "+Figure{r.Goal.bound, judged.Unit}.String(), "short"
		if r.Goal.metBy(judged.Amount) {
			result = "met"
		}
	}
	return line(r.Work, r.Product.String(), baseline, ratio, goal, result)
}

// Failure is the line for work that could not be measured.
func Failure(work string) string { return line(work, "", "", "", "", "failed") }

func line(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |" }
