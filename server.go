// Pulseboard gives a browser game a live leaderboard and a true list of who is online.
package main

import (
	"context"
	_ "embed"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"syscall"

	"github.com/adrg/xdg"
	"github.com/alecthomas/kong"
	"github.com/redis/go-redis/v9/logging"

	"pulseboard/internal/app"
	"pulseboard/internal/cli"
	"pulseboard/internal/privateredis"
)

// version is set by scripts/release.
var version string

//go:embed redis.conf
var redisConf []byte

type commands struct {
	cli.Target

	Serve   serve       `cmd:"" default:"withargs" help:"Run the server. This is the default."`
	Keys    cli.Keys    `cmd:"" help:"Print the admin key, the token secret and the webhook secret."`
	Doctor  cli.Doctor  `cmd:"" help:"Check Redis and this machine, and say how to fix what is wrong."`
	Export  cli.Export  `cmd:"" help:"Write the whole game to a file, or one board as CSV."`
	Import  cli.Import  `cmd:"" help:"Read an exported game, or one board from CSV."`
	Version cli.Version `cmd:"" help:"Print the version."`
}

func main() {
	var line commands
	parsed := kong.Parse(&line,
		kong.Name("pulseboard"),
		kong.Description("A live leaderboard and a true list of who is online. `pulseboard serve --help` lists the server's flags."),
		kong.DefaultEnvars("PULSEBOARD"),
		kong.Vars{"dataDir": filepath.Join(xdg.DataHome, "pulseboard")},
	)
	// The client's errors reach our own log once, with their context. Its logger would repeat them at every retry.
	logging.Disable()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	log := slog.New(slog.NewTextHandler(os.Stderr, nil))
	process := &cli.Process{Ctx: ctx, Log: log, Stdout: os.Stdout, Build: build(), RedisConf: redisConf}
	parsed.FatalIfErrorf(parsed.Run(process, line.Target))
}

func build() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

type serve struct{ app.Config }

// Run serves until a signal. The private Redis stops last, after the server has stored its pending clicks.
func (s serve) Run(p *cli.Process, target cli.Target) error {
	return target.WithRedis(p, privateredis.Start, func(redisURL string) error {
		server, err := app.Start(p.Ctx, s.Config, app.Environment{RedisURL: redisURL, Game: target.Game, Build: p.Build, Log: p.Log})
		if err != nil {
			return err
		}
		fmt.Fprintln(p.Stdout, "Pulseboard is running at", server.URL)
		<-p.Ctx.Done()
		p.Log.Info("stopping")
		return server.Stop()
	})
}
