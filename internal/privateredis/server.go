// Package privateredis runs a Redis that belongs to one Pulseboard: a child process that keeps its data
// in one folder and listens only on a socket in that folder.
package privateredis

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	pollInterval = 10 * time.Millisecond
	// lockPatience lets a Redis whose server was just killed, or a short command, let go of the folder.
	lockPatience = 2 * time.Second
)

// Options say where the private Redis lives and how it is set up.
type Options struct {
	Dir  string // the data folder
	Conf []byte // the text of redis.conf
	Log  *slog.Logger
}

// Server is a private Redis that is ready for commands.
type Server struct {
	folder *folder
	// stopRedis is nil when the Redis belongs to another process.
	stopRedis func() error
}

// Start creates the folder if need be, starts Redis in it, and returns once Redis has loaded its data.
// Redis is restarted whenever it dies, until Stop. The context bounds only the start.
func Start(ctx context.Context, opts Options) (*Server, error) {
	if err := CreateFolder(opts.Dir); err != nil {
		return nil, err
	}
	deadline := time.Now().Add(lockPatience)
	return open(ctx, opts, func(f *folder) (bool, error) {
		if time.Now().After(deadline) {
			return false, fmt.Errorf("the data folder %q is in use by another Pulseboard: stop that one, or choose another folder with --data-dir", f.path)
		}
		return false, nil
	})
}

// Attach returns the Redis of the server that is running on the folder, or else starts one until Stop.
// It never creates the folder.
func Attach(ctx context.Context, opts Options) (*Server, error) {
	return open(ctx, opts, func(f *folder) (bool, error) {
		err := ping(ctx, f.socket)
		if errors.Is(err, os.ErrPermission) {
			return false, fmt.Errorf("the Redis in %q belongs to another user: run this command with sudo", f.path)
		}
		return err == nil, nil
	})
}

// open starts Redis as soon as the folder is free. Until then it keeps asking whenLocked, which may
// settle for the holder's Redis or give up.
func open(ctx context.Context, opts Options, whenLocked func(*folder) (share bool, err error)) (_ *Server, err error) {
	f, err := openFolder(opts.Dir)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, f.close())
		}
	}()
	for {
		ours, err := f.tryLock()
		if err != nil {
			return nil, err
		}
		if ours {
			return run(ctx, f, opts)
		}
		share, err := whenLocked(f)
		if err != nil {
			return nil, err
		}
		if share {
			return &Server{folder: f}, nil
		}
		if err := pause(ctx, pollInterval); err != nil {
			return nil, fmt.Errorf("wait for the Redis in %q: %w", f.path, err)
		}
	}
}

func run(ctx context.Context, f *folder, opts Options) (*Server, error) {
	redis, err := startProcess(ctx, f, opts.Conf)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stopped := make(chan error, 1)
	go func() { stopped <- supervise(ctx, redis, f, opts) }()
	return &Server{folder: f, stopRedis: func() error {
		cancel()
		return <-stopped
	}}, nil
}

// supervise replaces Redis each time it dies, and stops it when ctx ends.
func supervise(ctx context.Context, redis *process, f *folder, opts Options) error {
	delays := backoff.NewExponentialBackOff()
	delays.InitialInterval, delays.MaxInterval = 100*time.Millisecond, 5*time.Second
	for {
		select {
		case <-ctx.Done():
			return redis.stop()
		case <-redis.exited:
			opts.Log.Error("the private Redis died; restarting it", "cause", redis.failure())
		}
		redis, _ = backoff.Retry(ctx,
			func() (*process, error) { return startProcess(ctx, f, opts.Conf) },
			backoff.WithBackOff(delays),
			backoff.WithMaxElapsedTime(0),
			backoff.WithNotify(func(err error, _ time.Duration) {
				opts.Log.Error("the private Redis did not restart; trying again", "cause", err)
			}))
		if redis == nil { // only ctx ends the retries
			return nil
		}
		opts.Log.Info("the private Redis is back")
	}
}

// URL is the address for redis.ParseURL. It stays the same when Redis is restarted.
func (s *Server) URL() string {
	return (&url.URL{Scheme: "unix", Path: s.folder.socket}).String()
}

// Stop shuts Redis down, unless it belongs to another process, and releases the folder. Call it once.
func (s *Server) Stop() error {
	var err error
	if s.stopRedis != nil {
		err = s.stopRedis()
	}
	return errors.Join(err, s.folder.close())
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
