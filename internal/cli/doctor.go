package cli

import (
	"errors"
	"fmt"
	"text/tabwriter"

	"pulseboard/internal/doctor"
	"pulseboard/internal/store"
)

// Doctor prints every check with its fix, and fails if any finding is serious.
type Doctor struct{}

// Run is the command.
func (Doctor) Run(p *Process, target Target) error {
	return target.withStore(p, func(db *store.Store) error {
		var verdict error
		table := tabwriter.NewWriter(p.Stdout, 0, 0, 2, ' ', 0)
		for _, finding := range doctor.Examine(p.Ctx, db) {
			fmt.Fprintf(table, "%s\t%s\t%s\n", finding.Level, finding.Check, finding.Detail)
			if finding.Fix != "" {
				fmt.Fprintf(table, "\t\tFix: %s\n", finding.Fix)
			}
			if finding.Level == doctor.Serious {
				verdict = errors.New("at least one finding is serious")
			}
		}
		return errors.Join(table.Flush(), verdict)
	})
}
