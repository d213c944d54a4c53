// Package app wires one server together and knows the order in which it starts and stops.
// It is apart from main so that tests can run whole servers in one process, under the race detector.
package app

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"pulseboard/internal/api"
	"pulseboard/internal/metrics"
	"pulseboard/internal/runner"
	"pulseboard/internal/store"
	"pulseboard/leaderboard"
	"pulseboard/notify"
	"pulseboard/presence"
)

const (
	requestsGrace = 3 * time.Second
	webhooksGrace = 2 * time.Second
	writesGrace   = 10 * time.Second
)

// Environment is what a server runs on.
type Environment struct {
	RedisURL string
	Game     string
	Build    string
	Log      *slog.Logger
}

// App is a running server.
type App struct {
	// URL is where it listens.
	URL string

	store  *store.Store
	writer *leaderboard.Writer
	hub    *notify.Hub
	api    *api.Server
	// webhooks is nil without --webhook-url.
	webhooks *notify.Webhooks

	jobs     sync.WaitGroup
	stopJobs context.CancelFunc
}

// Start returns when the server is ready: Redis answers, lapsed players are gone and notifications were tested.
func Start(ctx context.Context, config Config, env Environment) (_ *App, err error) {
	rules := runner.Default()
	if config.Rules != "" {
		if rules, err = runner.Load(config.Rules); err != nil {
			return nil, err
		}
	}
	db, err := store.Open(store.Options{URL: env.RedisURL, Game: env.Game, Webhooks: config.WebhookURL != ""})
	if err != nil {
		return nil, err
	}
	game := leaderboard.NewGame(db, !config.NoDemo)
	if err := prepare(ctx, db, game, config, env.Log); err != nil {
		return nil, errors.Join(err, db.Close())
	}

	a := &App{store: db}
	if err := a.start(ctx, config, env, game, rules); err != nil {
		return nil, errors.Join(err, a.Stop())
	}
	return a, nil
}

func (a *App) start(ctx context.Context, config Config, env Environment, game *leaderboard.Game, rules runner.Rules) error {
	jobsCtx, stopJobs := context.WithCancel(context.Background())
	a.stopJobs = stopJobs
	measures := metrics.New()
	roster := presence.NewRoster(a.store, config.TTL)
	access := leaderboard.Access{NoGuests: config.NoGuests || config.Private, Private: config.Private}

	a.hub = notify.NewHub(notify.HubOptions{
		Store: a.store, Reader: leaderboard.NewReader(game), Roster: roster, Access: access, Top: config.Top, Metrics: measures,
	})
	a.writer = leaderboard.NewWriter(game, leaderboard.WriterOptions{
		TTL: config.TTL, ClickRate: config.ClickRate, GuestsPerMinute: config.IPLimit, PushPace: a.hub.Pace,
		ClickPatience: cmp.Or(config.ClickPatience, leaderboard.DefaultClickPatience), Log: env.Log, Metrics: measures,
	})
	remover := notify.NewRemover(game, roster, measures, env.Log)
	if config.WebhookURL != "" {
		a.webhooks = notify.NewWebhooks(a.store, config.WebhookURL, env.Log)
		a.jobs.Go(func() { a.webhooks.Run(jobsCtx) })
	}
	listener := &notify.Listener{
		Store: a.store, Hub: a.hub, Remover: remover, Webhooks: a.webhooks, MayConfigure: !config.NoRedisConfig, Log: env.Log,
	}
	server, err := api.Listen(api.Options{
		Store: a.store, Game: game, Writer: a.writer, Roster: roster, Hub: a.hub, Listener: listener, Rules: rules,
		Metrics: measures, Log: env.Log, Address: config.Listen, GameName: env.Game, Build: env.Build, Access: access,
		Demo: !config.NoDemo, Webhooks: config.WebhookURL != "", IPLimit: config.IPLimit, TrustedProxies: config.TrustedProxies,
		AllowedOrigins: config.AllowedOrigins, Timeouts: cmp.Or(config.Timeouts, api.DefaultTimeouts()),
	})
	if err != nil {
		return err
	}
	a.api, a.URL = server, "http://"+server.Addr().String()

	// Players who lapsed while no server ran must never be shown.
	if _, err := remover.Sweep(ctx); err != nil {
		return err
	}
	subscribed := make(chan error, 1)
	a.jobs.Go(func() { remover.RunEvents(jobsCtx) })
	a.jobs.Go(func() { listener.Run(jobsCtx, subscribed) })
	a.jobs.Go(func() { remover.RunSweep(jobsCtx) })
	a.jobs.Go(func() { notify.RunSeasons(jobsCtx, a.store, game, env.Log) })
	a.jobs.Go(func() { server.RunKeepAlive(jobsCtx) })
	if err := <-subscribed; err != nil {
		return err
	}
	a.jobs.Go(func() {
		if err := server.Serve(); err != nil {
			env.Log.Error("the server stopped accepting connections", "error", err)
		}
	})
	return nil
}

// Stop lets clients go first, so that the writer has all their clicks, and closes Redis last.
func (a *App) Stop() error {
	var apiErr error
	if a.api != nil {
		ctx, cancel := context.WithTimeout(context.Background(), requestsGrace)
		defer cancel()
		apiErr = a.api.Shutdown(ctx)
	}
	ctx, cancel := context.WithTimeout(context.Background(), writesGrace)
	defer cancel()
	writerErr := a.writer.Close(ctx)
	if a.webhooks != nil {
		a.webhooks.Drain(webhooksGrace)
	}

	a.stopJobs()
	// Closing the connections now ends any job that is waiting on a frozen Redis.
	storeErr := a.store.Close()
	a.hub.Close()
	a.jobs.Wait()
	return errors.Join(apiErr, writerErr, storeErr)
}
