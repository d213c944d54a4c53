package notify

import (
	"context"
	"fmt"
	"strings"

	"github.com/redis/go-redis/v9"
)

const flagsSetting = "notify-keyspace-events"

// ExpiredChannel is where Redis announces the expired keys of a client's database.
func ExpiredChannel(client *redis.Client) string {
	return fmt.Sprintf("__keyevent@%d__:expired", client.Options().DB)
}

// WithExpiryFlags adds to Redis's notification flags what expiry events need, and keeps the rest.
func WithExpiryFlags(flags string) string {
	if !strings.Contains(flags, "E") {
		flags += "E"
	}
	if !strings.ContainsAny(flags, "xA") {
		flags += "x"
	}
	return flags
}

// ensureFlags returns the flags that Redis should have, and sets them if it may.
// Managed services refuse CONFIG. That is no error here: the canary shows whether it matters.
func (l *Listener) ensureFlags(ctx context.Context, primary *redis.Client) string {
	settings, err := primary.ConfigGet(ctx, flagsSetting).Result()
	current := settings[flagsSetting]
	wanted := WithExpiryFlags(current)
	if err == nil && wanted != current && l.MayConfigure && primary.ConfigSet(ctx, flagsSetting, wanted).Err() == nil {
		l.Log.Info("turned on expiry notifications in Redis", "was", current, "now", wanted)
	}
	return wanted
}
