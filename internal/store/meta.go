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
	loadScript    = NewScript(Reads, "return {now, call('HMGET', metaKey, 'format', 'adminKey', 'tokenSecret', 'webhookSecret')}")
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
	reply, err := s.Run(ctx, loadScript)
	meta := reply.List(1)
	switch {
	case err != nil:
		return err
	case meta.Int(0) == 0:
		return ErrNoGame
	case meta.Int(0) > Format:
		return fmt.Errorf("format %d, and this build knows %d: %w", meta.Int(0), Format, ErrNewerFormat)
	}
	s.SetClock(reply.Time(0))
	s.secrets.Store(&Secrets{
		AdminKey:      cmp.Or(s.givenSecrets.AdminKey, meta.Text(1)),
		TokenSecret:   cmp.Or(s.givenSecrets.TokenSecret, meta.Text(2)),
		WebhookSecret: cmp.Or(s.givenSecrets.WebhookSecret, meta.Text(3)),
	})
	return nil
}

// Secrets returns those of the last Prepare or Load.
func (s *Store) Secrets() Secrets { return *s.secrets.Load() }
