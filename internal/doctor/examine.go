package doctor

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"pulseboard/internal/store"
	"pulseboard/notify"
)

const (
	canaryLifeMs     = 1
	deliveryPatience = 2 * time.Second
)

var (
	setCanary   = store.NewScript(store.Tidies, "call('SET', ARGV[1], '', 'PX', ARGV[2]) return {}")
	touchCanary = store.NewScript(store.Reads, "return {call('EXISTS', ARGV[1])}")
)

// Examine runs every check. It changes no setting, and writes one key that expires at once.
func Examine(ctx context.Context, db *store.Store) []Finding {
	primary, err := db.Primary(ctx)
	if err != nil {
		return []Finding{withoutInfo(err)}
	}
	findings := Inspect(ctx, primary)
	if slices.ContainsFunc(findings, rulesOutScripts) {
		return findings
	}
	rights := checkRights(ctx, db, primary)
	if rights.Level != OK {
		return append(findings, rights)
	}
	return append(findings, rights, checkDelivery(ctx, db, primary), checkData(ctx, db))
}

func rulesOutScripts(f Finding) bool {
	return f.Level == Serious && (check(f.Check) == connection || check(f.Check) == version)
}

func checkData(ctx context.Context, db *store.Store) Finding {
	const data check = "data"
	switch err := db.Load(ctx); {
	case errors.Is(err, store.ErrNoGame):
		return data.ok("Redis holds nothing for this game yet.")
	case errors.Is(err, store.ErrNewerFormat):
		return data.serious("The game was stored by a newer Pulseboard.", "Upgrade this one.")
	case err != nil:
		return withoutInfo(err)
	}
	return data.ok(fmt.Sprintf("The game is stored in format %d, which this build reads.", store.Format))
}

func checkDelivery(ctx context.Context, db *store.Store, primary *redis.Client) Finding {
	const delivery check = "notification delivery"
	delay, err := timeDelivery(ctx, db, primary)
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return delivery.serious(fmt.Sprintf("A test key expired, and no notification came within %s.", deliveryPatience),
			"Add `Ex` to `notify-keyspace-events`, in Redis's configuration or the provider's settings. "+
				"The server does that at start where it may.")
	case err != nil:
		return delivery.serious(fmt.Sprintf("A test key could not be watched: %v.", err),
			"Point --redis-url at the primary, with no proxy that lacks Pub/Sub in between.")
	}
	return delivery.ok(fmt.Sprintf("A test key's expiry was announced after %.1f ms.", delay.Seconds()*1000))
}

// timeDelivery lets a key lapse and touches it, as the server does at a player's deadline.
func timeDelivery(ctx context.Context, db *store.Store, primary *redis.Client) (time.Duration, error) {
	subscription := primary.Subscribe(ctx, notify.ExpiredChannel(primary))
	defer subscription.Close()
	if _, err := subscription.ReceiveTimeout(ctx, deliveryPatience); err != nil {
		return 0, err
	}
	canary := db.Key("canary:" + rand.Text())
	if _, err := db.Run(ctx, setCanary, canary, canaryLifeMs); err != nil {
		return 0, err
	}
	due := time.Now().Add(canaryLifeMs * time.Millisecond)
	for exists := (store.Reply{int64(1)}); exists.Int(0) == 1; {
		var err error
		if exists, err = db.Run(ctx, touchCanary, canary); err != nil {
			return 0, err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, deliveryPatience)
	defer cancel()
	for {
		message, err := subscription.ReceiveMessage(ctx)
		if err != nil {
			return 0, err
		}
		if message.Payload == canary {
			return max(0, time.Since(due)), nil
		}
	}
}
