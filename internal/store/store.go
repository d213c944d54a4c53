// Package store connects to Redis and runs scripts inside one game's key namespace.
package store

import (
	"context"
	"fmt"
	"regexp"
	"sync/atomic"

	"github.com/redis/go-redis/v9"
	"golang.org/x/time/rate"
)

var gamePattern = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,64}$`)

// Options says which Redis and which game.
type Options struct {
	URL  string
	Game string
	// Webhooks makes scripts record the events that they cause.
	Webhooks bool
}

// Store is one game in one Redis.
type Store struct {
	client   redis.UniversalClient
	prefix   string
	keys     []string
	webhooks bool

	clockOffsetMs atomic.Int64
	secrets       atomic.Pointer[Secrets]
	givenSecrets  Secrets

	memoryCheck rate.Sometimes
	nearlyFull  atomic.Bool
}

// Open checks the options. It does not connect.
func Open(options Options) (*Store, error) {
	if !gamePattern.MatchString(options.Game) {
		return nil, fmt.Errorf("--game %q must be 1 to 64 letters, digits, dots, dashes or underscores", options.Game)
	}
	client, err := newClient(options.URL)
	if err != nil {
		return nil, err
	}
	prefix := "pb:{" + options.Game + "}:"
	return &Store{
		client:      client,
		prefix:      prefix,
		keys:        []string{prefix, prefix + "meta"},
		webhooks:    options.Webhooks,
		memoryCheck: rate.Sometimes{Interval: memoryCheckInterval},
	}, nil
}

// Close ends every connection.
func (s *Store) Close() error { return s.client.Close() }

// Key returns the full name of one of the game's keys.
func (s *Store) Key(name string) string { return s.prefix + name }

// Primary returns a client of the one node that holds the game now.
func (s *Store) Primary(ctx context.Context) (*redis.Client, error) {
	return primaryOf(ctx, s.client, s.prefix)
}
