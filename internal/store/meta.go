package store

import (
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
)

// Format is the version of the data layout that this build reads and writes.
const Format = 1

var (
	//go:embed prepare.lua
	prepareLua    string
	prepareScript = NewScript(Tidies, prepareLua)
	metaScript    = NewScript(Reads, "return {now, call('HMGET', metaKey, unpack(ARGV))}")
)

// ErrNoGame means that no server has ever run this game on this Redis.
var ErrNoGame = errors.New("this Redis holds no such game: check --game, or run `pulseboard serve` first")

// ErrNewerFormat means that a later version wrote the data.
var ErrNewerFormat = errors.New("the stored data is from a newer Pulseboard and was left untouched: upgrade this one")

// Secrets are shared by every server of a game.
type Secrets struct {
	AdminKey      string
	TokenSecret   string
	WebhookSecret string
}

// Stats are running totals for the whole game.
type Stats struct {
	At                    Time
	Clicks                int64
	RemovedByNotification int64
	RemovedBySweep        int64
	RemovalDelayMs        int64
}

// Prepare marks the game with its format and stores its secrets. Given ones replace the stored; missing ones are made.
func (s *Store) Prepare(ctx context.Context, given Secrets) error {
	s.givenSecrets = given
	s.secrets.Store(&Secrets{
		AdminKey:      rand.Text(),
		TokenSecret:   rand.Text() + rand.Text(),
		WebhookSecret: "whsec_" + base64.StdEncoding.EncodeToString([]byte(rand.Text())),
	})
	return s.Restore(ctx)
}

// Restore repeats Prepare with the secrets in use, so that tokens outlive a Redis that came back empty.
func (s *Store) Restore(ctx context.Context) error {
	given, current := s.givenSecrets, s.Secrets()
	_, err := s.Run(ctx, prepareScript, Format,
		"adminKey", given.AdminKey, current.AdminKey,
		"tokenSecret", given.TokenSecret, current.TokenSecret,
		"webhookSecret", given.WebhookSecret, current.WebhookSecret)
	if err != nil {
		return err
	}
	return s.Load(ctx)
}

// Load checks the game's format and reads its secrets, and writes nothing.
func (s *Store) Load(ctx context.Context) error {
	_, meta, err := s.readMeta(ctx, "format", "adminKey", "tokenSecret", "webhookSecret")
	switch {
	case err != nil:
		return err
	case meta.Int(0) == 0:
		return ErrNoGame
	case meta.Int(0) > Format:
		return fmt.Errorf("format %d, and this build knows %d: %w", meta.Int(0), Format, ErrNewerFormat)
	}
	s.secrets.Store(&Secrets{
		AdminKey:      cmp.Or(s.givenSecrets.AdminKey, meta.Text(1)),
		TokenSecret:   cmp.Or(s.givenSecrets.TokenSecret, meta.Text(2)),
		WebhookSecret: cmp.Or(s.givenSecrets.WebhookSecret, meta.Text(3)),
	})
	return nil
}

// Secrets returns those of the last Prepare or Load.
func (s *Store) Secrets() Secrets { return *s.secrets.Load() }

// Stats reads the totals. It is also the cheapest proof that Redis answers.
func (s *Store) Stats(ctx context.Context) (Stats, error) {
	now, meta, err := s.readMeta(ctx, "clicks", "removed:notification", "removed:sweep", "removalDelayMs")
	return Stats{now, meta.Int(0), meta.Int(1), meta.Int(2), meta.Int(3)}, err
}

func (s *Store) readMeta(ctx context.Context, fields ...any) (Time, Reply, error) {
	reply, err := s.Run(ctx, metaScript, fields...)
	if err != nil {
		return 0, nil, err
	}
	s.SetClock(reply.Time(0))
	return reply.Time(0), reply.List(1), nil
}
