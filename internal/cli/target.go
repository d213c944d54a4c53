// Package cli holds the commands that work on a game beside, or without, a running server.
package cli

import (
	"context"
	"errors"
	"io"
	"log/slog"

	"pulseboard/internal/privateredis"
	"pulseboard/internal/store"
)

// Process is what every command runs with.
type Process struct {
	Ctx    context.Context
	Log    *slog.Logger
	Stdout io.Writer
	Build  string
	// RedisConf is the text of redis.conf, for the private Redis.
	RedisConf []byte
}

// Target is the flags that say which game, on which Redis.
type Target struct {
	RedisURL string `placeholder:"URL" help:"redis://, rediss://, unix://, redis+sentinel:// or redis+cluster://. By default a private Redis is run."`
	DataDir  string `default:"${dataDir}" placeholder:"DIR" help:"Where the private Redis keeps its data (${default})."`
	Game     string `default:"default" help:"Namespace of every key. Games that share a Redis never see each other."`
}

// StartPrivate is privateredis.Start or privateredis.Attach.
type StartPrivate func(context.Context, privateredis.Options) (*privateredis.Server, error)

// WithRedis runs use with the URL of the target's Redis, and stops the private one afterwards if it started it.
func (t Target) WithRedis(p *Process, start StartPrivate, use func(redisURL string) error) error {
	if t.RedisURL != "" {
		return use(t.RedisURL)
	}
	private, err := start(p.Ctx, privateredis.Options{Dir: t.DataDir, Conf: p.RedisConf, Log: p.Log})
	if err != nil {
		return err
	}
	return errors.Join(use(private.URL()), private.Stop())
}

// withStore runs use on the target's game, which it has not read yet.
func (t Target) withStore(p *Process, use func(*store.Store) error) error {
	return t.WithRedis(p, privateredis.Attach, func(redisURL string) error {
		db, err := store.Open(store.Options{URL: redisURL, Game: t.Game})
		if err != nil {
			return err
		}
		return errors.Join(use(db), db.Close())
	})
}
