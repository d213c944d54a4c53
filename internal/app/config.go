package app

import (
	"errors"
	"fmt"
	"time"

	"pulseboard/internal/api"
	"pulseboard/leaderboard"
	"pulseboard/notify"
)

// Config is the flags of `pulseboard serve`, apart from those that say where Redis is.
type Config struct {
	Listen        string        `default:"127.0.0.1:8080" help:"Address to serve on, IPv4 or IPv6."`
	NoRedisConfig bool          `help:"Never send CONFIG SET. By default, missing notification flags are added."`
	TTL           time.Duration `default:"20s" help:"Silence after which a player is offline (1s to 24h)."`
	Top           int64         `default:"10" help:"Rows in a RankUpdate."`

	ClickRate      int         `default:"30" help:"Clicks a second a player, with a burst of twice that. 0 is no limit."`
	IPLimit        int         `default:"500" help:"Per client address: open sockets, requests a second, and new guests a minute. 0 is no limit."`
	TrustedProxies api.Proxies `default:"loopback" help:"Addresses or CIDR ranges whose X-Forwarded-For counts, or none."`
	AllowedOrigins api.Origins `placeholder:"ORIGIN" help:"Other web origins that may connect, or * for any."`

	AdminKey      string `placeholder:"KEY" help:"Key for the admin API. By default one is made and kept in Redis."`
	TokenSecret   string `placeholder:"SECRET" help:"Secret that signs players' tokens. By default one is made and kept in Redis."`
	WebhookSecret string `placeholder:"SECRET" help:"Secret that signs webhooks. By default one is made and kept in Redis."`

	NoGuests   bool   `help:"Accept only tokens that the game's backend signed, and need one to read a live board."`
	Private    bool   `help:"Take no guests, and need a token for every read."`
	NoDemo     bool   `help:"Serve no sample games, and create only the live board."`
	Rules      string `placeholder:"FILE" help:"JSON file of scoring rules for verified runs. By default, the built-in runner's."`
	WebhookURL string `placeholder:"URL" help:"Where events are delivered."`

	// These have no flags: their defaults suit real use, and tests shorten them.
	Timeouts      api.Timeouts  `kong:"-"`
	ClickPatience time.Duration `kong:"-"`
}

// Validate is called by the flag parser, so a wrong value stops the start before any Redis does.
func (c Config) Validate() error {
	switch {
	case c.TTL < time.Second || c.TTL > 24*time.Hour:
		return errors.New("--ttl must be from 1s to 24h")
	case c.Top < 1 || c.Top > leaderboard.MaxRows:
		return fmt.Errorf("--top must be from 1 to %d", leaderboard.MaxRows)
	case c.ClickRate < 0:
		return errors.New("--click-rate must be 0 or more")
	case c.IPLimit < 0:
		return errors.New("--ip-limit must be 0 or more")
	}
	return notify.CheckWebhookFlags(c.WebhookURL, c.WebhookSecret)
}
