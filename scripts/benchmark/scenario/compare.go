package scenario

import (
	"pulseboard/benchmark/report"
	"pulseboard/benchmark/rig"
	"pulseboard/benchmark/trial"
)

// besidePolling measures Pulseboard and then the polling baseline, in the same way.
func besidePolling[R any](t *trial.T, measure func(*trial.T, *rig.Server) R) (product, polling R) {
	on := func(start rig.Starter) R {
		return trial.Apart(t, func(t *trial.T) R { return measure(t, start(t)) })
	}
	return on(rig.Pulseboard), on(rig.Polling)
}

// smallAndLarge measures at two sizes, and makes the small one's rows the baselines of the large one's.
// The sizes count things, such as "rows".
func smallAndLarge(t *trial.T, things string, small, large int, measure func(t *trial.T, size int) []report.Row) []report.Row {
	at := func(size int) []report.Row {
		return trial.Apart(t, func(t *trial.T) []report.Row { return measure(t, size) })
	}
	return beside(label("%d %s: ", large, things), at(large), label("%d %s", small, things), at(small))
}

// turns is how often each side of a throughput comparison runs.
const turns = 10

// inTurns alternates two measurements and returns the mean of each, so that a machine's slow spells fall on both.
func inTurns(product, baseline func() report.Figure) (productMean, baselineMean report.Figure) {
	add := func(mean *report.Figure, turn report.Figure) {
		mean.Amount, mean.Unit = mean.Amount+turn.Amount/turns, turn.Unit
	}
	for range turns {
		add(&productMean, product())
		add(&baselineMean, baseline())
	}
	return productMean, baselineMean
}

// beside pairs two lists of the same rows.
func beside(prefix string, rows []report.Row, against string, baselines []report.Row) []report.Row {
	for i := range rows {
		rows[i].Work = prefix + rows[i].Work
		rows[i].Baseline, rows[i].Against = baselines[i].Product, against
	}
	return rows
}

// row is a measurement with no baseline yet.
func row(work string, figure report.Figure) report.Row {
	return report.Row{Work: work, Product: figure}
}

// bounded is a measurement with a goal.
func bounded(work string, figure report.Figure, goal report.Goal) report.Row {
	return report.Row{Work: work, Product: figure, Goal: goal}
}

// versus is a measurement beside a baseline, with a goal for their ratio.
func versus(work string, product report.Figure, against string, baseline report.Figure, goal report.Goal) report.Row {
	return report.Row{Work: work, Product: product, Baseline: baseline, Against: against, Goal: goal}
}
