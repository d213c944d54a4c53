package api

import (
	"crypto/subtle"
	"strings"

	"github.com/gofiber/fiber/v2"

	"pulseboard/internal/refusal"
	"pulseboard/internal/token"
	"pulseboard/presence"
)

var errNoGuests = refusal.New(refusal.Forbidden, "this game takes no guests: join with a token that its backend signed")

func bearer(c *fiber.Ctx) string {
	scheme, credential, _ := strings.Cut(c.Get(fiber.HeaderAuthorization), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(credential)
}

func (s *Server) isAdmin(c *fiber.Ctx) bool {
	credential := bearer(c)
	return credential != "" && subtle.ConstantTimeCompare([]byte(credential), []byte(s.Store.Secrets().AdminKey)) == 1
}

func (s *Server) adminOnly(c *fiber.Ctx) error {
	if s.isAdmin(c) {
		return c.Next()
	}
	if _, err := s.playerOf(c); err == nil {
		return refusal.New(refusal.Forbidden, "only the admin may do this")
	}
	return refusal.New(refusal.Unauthorized, "this needs the admin key, as Authorization: Bearer KEY")
}

// playerOf returns the player whose token the request carries.
func (s *Server) playerOf(c *fiber.Ctx) (presence.Player, error) {
	switch credential := bearer(c); {
	case credential == "":
		return presence.Player{}, refusal.New(refusal.Unauthorized, "this needs a token, as Authorization: Bearer TOKEN")
	case s.isAdmin(c):
		return presence.Player{}, refusal.New(refusal.Forbidden, "this needs a player's token, not the admin key")
	default:
		return s.verify(credential)
	}
}

func (s *Server) verify(signed string) (presence.Player, error) {
	player, err := token.Verify(s.Store.Secrets().TokenSecret, signed)
	if player.Guest && s.Access.NoGuests {
		return player, refusal.New(refusal.TokenInvalid, "the token is a guest's, and this game takes no guests")
	}
	return player, err
}

// checkMember lets through the admin, and any player who is not banned.
func (s *Server) checkMember(c *fiber.Ctx) error {
	if s.isAdmin(c) {
		return nil
	}
	player, err := s.playerOf(c)
	if err != nil {
		return err
	}
	return s.Game.CheckNotBanned(c.UserContext(), player.ID)
}

// checkReader applies --private and --no-guests to a read. live is whether it shows a live board.
func (s *Server) checkReader(c *fiber.Ctx, live bool) error {
	if s.Access.CheckAnonymous(live) == nil {
		return nil
	}
	return s.checkMember(c)
}
