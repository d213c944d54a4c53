package api

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/cors"

	"pulseboard/internal/refusal"
)

const preflightLifeSeconds = 7200

// Origins are the other sites whose pages may use this server.
type Origins []string

// UnmarshalText adds a comma-separated list of origins such as https://game.example, or "*" for any, written as browsers do.
func (o *Origins) UnmarshalText(list []byte) error {
	for entry := range strings.SplitSeq(string(list), ",") {
		origin := strings.ToLower(strings.TrimSuffix(strings.TrimSpace(entry), "/"))
		if origin == "" {
			continue
		}
		if origin != "*" {
			parsed, err := url.Parse(origin)
			if err != nil || parsed.Host == "" || strings.Contains(origin, "*") || origin != parsed.Scheme+"://"+parsed.Host {
				return fmt.Errorf("%q is not an origin such as https://game.example, or *", entry)
			}
			origin = strings.TrimSuffix(origin, map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme])
		}
		*o = append(*o, origin)
	}
	return nil
}

func (o Origins) allow(origin string) bool {
	return slices.Contains(o, "*") || slices.Contains(o, strings.ToLower(origin))
}

func (o Origins) cors() fiber.Handler {
	return cors.New(cors.Config{
		AllowOriginsFunc: o.allow,
		AllowHeaders:     "Authorization,Content-Type,Idempotency-Key",
		MaxAge:           preflightLifeSeconds,
	})
}

// checkOrigin refuses pages of other sites. CORS alone would hide the answer but still let them act.
func (s *Server) checkOrigin(c *fiber.Ctx) error {
	origin := c.Get(fiber.HeaderOrigin)
	_, host, _ := strings.Cut(origin, "://")
	if origin == "" || strings.EqualFold(host, string(c.Request().Header.Host())) || s.AllowedOrigins.allow(origin) {
		return c.Next()
	}
	return refusal.New(refusal.Forbidden, "this page's origin is not the server's own, nor in --allowed-origins")
}
