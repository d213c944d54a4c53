// Command benchmark measures a built Pulseboard from outside. scripts/bench and scripts/soak
// run it from the repository's root, and it starts itself again to serve each baseline.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"text/tabwriter"
	"time"

	"pulseboard/benchmark/baseline"
	"pulseboard/benchmark/report"
	"pulseboard/benchmark/rig"
	"pulseboard/benchmark/scenario"
	"pulseboard/benchmark/soak"
	"pulseboard/benchmark/trial"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) > 0 && args[0] == "bench":
		return interruptible(bench, args[1:])
	case len(args) > 0 && args[0] == "soak":
		return interruptible(runSoak, args[1:])
	case len(args) == 2 && args[0] == "centrifuge":
		return baseline.ServeCentrifuge(args[1])
	case len(args) == 3 && args[0] == "polling":
		listener, err := net.Listen("tcp", args[1])
		if err != nil {
			return err
		}
		return baseline.ServePolling(context.Background(), listener, args[2], rig.TTL)
	}
	return errors.New("run scripts/bench or scripts/soak")
}

// interruptible lets a command stop its processes and remove their data on Ctrl-C.
func interruptible(command func(context.Context, []string) error, args []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return command(ctx, args)
}

func bench(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("scripts/bench [flags] [goals | wide | NAME...]", flag.ExitOnError)
	list := flags.Bool("list", false, "name the scenarios")
	smoke := flags.Bool("smoke", false, "run small and short, only to show that the scenarios work")
	_ = flags.Parse(args)
	if *list {
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		for _, s := range scenario.All {
			fmt.Fprintf(table, "%s\t%s\t%s\n", s.Set, s.Name, s.About)
		}
		return table.Flush()
	}

	names, scale := flags.Args(), scenario.Full
	if len(names) == 0 {
		names = []string{"goals"}
	}
	chosen, err := scenario.Find(names)
	if err != nil {
		return err
	}
	if *smoke {
		scale = scenario.Smoke
		fmt.Print("A smoke run: its figures and results mean nothing.\n\n")
	}
	return measure(ctx, chosen, scale)
}

// measure prints rows as they come. A scenario that fails its checks does not stop the rest.
func measure(ctx context.Context, scenarios []scenario.Scenario, scale scenario.Scale) error {
	var failed []string
	fmt.Println(report.Header)
	for _, s := range scenarios {
		if ctx.Err() != nil {
			break
		}
		limited, cancel := context.WithTimeout(ctx, 5*time.Minute)
		err := trial.Run(limited, func(t *trial.T) {
			for _, row := range s.Measure(t, scale) {
				fmt.Println(row)
			}
		})
		cancel()
		if err != nil {
			fmt.Println(report.Failure(s.About))
			fmt.Fprintf(os.Stderr, "%s: %v\n", s.Name, err)
			failed = append(failed, s.Name)
		}
	}
	if len(failed) > 0 {
		return fmt.Errorf("failed: %s", strings.Join(failed, ", "))
	}
	return nil
}

func runSoak(ctx context.Context, args []string) (err error) {
	plan := soak.Plan{Duration: 10 * time.Minute}
	flags := flag.NewFlagSet("scripts/soak [flags] [duration]", flag.ExitOnError)
	flags.IntVar(&plan.Players, "players", 2000, "players at a time")
	flags.DurationVar(&plan.KillEvery, "kill-every", 30*time.Second, "time between kills, of Redis and the server in turn")
	_ = flags.Parse(args)
	if flags.NArg() > 0 {
		if plan.Duration, err = time.ParseDuration(flags.Arg(0)); err != nil {
			return err
		}
	}
	if flags.NArg() > 1 || plan.Players < 1 || plan.KillEvery <= 0 || plan.Duration < 2*plan.KillEvery {
		return errors.New("give the flags first, then one duration; a soak needs a player, and time for two kills")
	}
	return trial.Run(ctx, plan.Run)
}
