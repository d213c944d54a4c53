package notify

import (
	"context"
	_ "embed"
	"time"

	"github.com/redis/go-redis/v9"

	"pulseboard/internal/store"
)

const (
	canaryInterval = time.Second
	// canaryLife is a little more than the canary key's TTL.
	canaryLife = 3 * time.Millisecond
	// flagsInterval is how often missing flags are tried again on a connection that is otherwise well.
	flagsInterval = 30 * time.Second
)

var (
	//go:embed canary.lua
	canaryLua    string
	canaryScript = store.NewScript(store.Tidies, canaryLua)
)

// Arriving reports whether expiry notifications reach this server, and if Redis has them off, the line to set.
func (l *Listener) Arriving() (arriving bool, fix string) {
	if line := l.fix.Load(); line != nil {
		fix = *line
	}
	return l.arriving.Load(), fix
}

func (l *Listener) sendCanaries(ctx context.Context, primary *redis.Client, canary string) error {
	flagsChecked := time.Now()
	for pause := canaryLife; ; {
		if _, err := l.Store.Run(ctx, canaryScript, canary); err != nil {
			return err
		}
		if !sleep(ctx, pause) {
			return nil
		}
		if arriving, fix := l.Arriving(); arriving || fix != "" {
			pause = canaryInterval
		}
		if !l.arriving.Load() && time.Since(flagsChecked) > flagsInterval {
			flagsChecked = time.Now()
			l.ensureFlags(ctx, primary)
		}
	}
}

func (l *Listener) report(arriving bool, flags string) {
	l.arriving.Store(arriving)
	if arriving {
		l.fix.Store(nil)
		if l.warned {
			l.Log.Info("expiry notifications are arriving")
		}
		l.warned = false
		return
	}
	fix := "notify-keyspace-events " + flags
	l.fix.Store(&fix)
	if !l.warned {
		l.warned = true
		l.Log.Warn("Redis sends no expiry notifications, so the sweep removes players instead", "set", fix)
	}
}
