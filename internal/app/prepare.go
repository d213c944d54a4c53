package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/redis/go-redis/v9"

	"pulseboard/internal/doctor"
	"pulseboard/internal/store"
	"pulseboard/leaderboard"
)

const (
	// Redis may be starting beside the server, as it does under Compose or at boot.
	redisStartPatience = 10 * time.Second
	// A shorter secret can be guessed offline from any guest's token.
	minSecretBytes = 16
)

// prepare waits for Redis, readies the game in it, and names whatever about it could lose scores.
func prepare(ctx context.Context, db *store.Store, game *leaderboard.Game, config Config, log *slog.Logger) error {
	secrets := store.Secrets{AdminKey: config.AdminKey, TokenSecret: config.TokenSecret, WebhookSecret: config.WebhookSecret}
	for flag, secret := range map[string]string{"--admin-key": secrets.AdminKey, "--token-secret": secrets.TokenSecret} {
		if secret != "" && len(secret) < minSecretBytes {
			log.Warn("a short secret can be guessed; leave the flag out to have a strong one made", "flag", flag)
		}
	}

	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := db.Prepare(ctx, secrets)
		if err != nil && !mayPass(err) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(backoff.NewConstantBackOff(200*time.Millisecond)), backoff.WithMaxElapsedTime(redisStartPatience))
	switch {
	case errors.Is(err, store.ErrNewerFormat):
		return err
	case store.HasCode(err, "Error compiling script"):
		return errors.New("this Redis is too old: Pulseboard needs Redis 7.0 or later, or Valkey")
	case err != nil:
		return fmt.Errorf("cannot use Redis (`pulseboard doctor` says more): %w", err)
	}

	primary, err := db.Primary(ctx)
	if err != nil {
		return err
	}
	for _, finding := range doctor.Inspect(ctx, primary) {
		if finding.Level != doctor.OK {
			log.Warn(finding.Detail, "check", finding.Check, "fix", finding.Fix)
		}
	}
	return game.Seed(ctx)
}

// mayPass reports whether waiting could help: Redis is not reachable yet, or says that it is not ready.
func mayPass(err error) bool {
	if _, answered := errors.AsType[redis.Error](err); !answered {
		return !errors.Is(err, store.ErrNewerFormat)
	}
	return redis.IsLoadingError(err) || redis.IsClusterDownError(err) || redis.IsTryAgainError(err) || redis.IsReadOnlyError(err)
}
