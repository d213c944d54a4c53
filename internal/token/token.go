// Package token signs and checks the JWTs that identify players.
package token

import (
	"cmp"
	"errors"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"pulseboard/internal/refusal"
	"pulseboard/presence"
)

const guestLife = 365 * 24 * time.Hour

var parser = jwt.NewParser(jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Name}), jwt.WithExpirationRequired())

type claims struct {
	jwt.RegisteredClaims
	Name  string `json:"name"`
	Guest bool   `json:"guest,omitempty"`
}

// ForGuest signs a token that lasts a year.
func ForGuest(secret string, guest presence.Player) (string, error) {
	registered := jwt.RegisteredClaims{Subject: guest.ID, ExpiresAt: jwt.NewNumericDate(time.Now().Add(guestLife))}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, claims{registered, guest.Nickname, true}).SignedString([]byte(secret))
}

// Verify returns the player that a token names. A token without a name shows its id.
func Verify(secret, token string) (presence.Player, error) {
	var signed claims
	_, err := parser.ParseWithClaims(token, &signed, func(*jwt.Token) (any, error) { return []byte(secret), nil })
	if err != nil {
		return presence.Player{}, refusal.New(refusal.TokenInvalid, "the token %s", cause(err))
	}
	player := presence.Player{ID: signed.Subject, Nickname: cmp.Or(signed.Name, signed.Subject), Guest: signed.Guest}
	if err := cmp.Or(presence.CheckID(player.ID), presence.CheckNickname(player.Nickname)); err != nil {
		return presence.Player{}, refusal.New(refusal.TokenInvalid, "the token's sub or name cannot be used: %v", err)
	}
	return player, nil
}

// cause uses words of its own, because the parser's can quote parts of the token.
func cause(err error) string {
	switch {
	case errors.Is(err, jwt.ErrTokenExpired):
		return "has expired"
	case errors.Is(err, jwt.ErrTokenNotValidYet):
		return "is not valid yet"
	case errors.Is(err, jwt.ErrTokenRequiredClaimMissing):
		return "has no exp claim"
	case errors.Is(err, jwt.ErrTokenSignatureInvalid):
		return "is not signed with HS256 and this game's token secret"
	}
	return "is not a JWT with a text sub and name"
}
