// Package presence knows who is online: TTL keys, their deadlines, nicknames and the online list.
package presence

import (
	"crypto/rand"
	"strings"
	"unicode"
	"unicode/utf8"

	"pulseboard/internal/refusal"
)

const (
	maxIDBytes    = 255
	guestIDLength = 14 // 70 random bits
)

// Player is an identity, online or not.
type Player struct {
	ID       string
	Nickname string
	Guest    bool
}

// NewGuest makes a player with a fresh id.
func NewGuest(nickname string) Player {
	return Player{ID: strings.ToLower(rand.Text()[:guestIDLength]), Nickname: nickname, Guest: true}
}

// CheckID accepts whatever an identity provider may give, short of control characters, which separate stored fields.
func CheckID(id string) error {
	switch {
	case id == "":
		return refusal.New(refusal.BadMessage, "the player id is empty")
	case id == "." || id == "..":
		return refusal.New(refusal.BadMessage, "the player id cannot be %q, which no URL path can hold", id)
	case len(id) > maxIDBytes:
		return refusal.New(refusal.BadMessage, "the player id is longer than %d bytes", maxIDBytes)
	case !utf8.ValidString(id) || strings.ContainsFunc(id, unicode.IsControl):
		return refusal.New(refusal.BadMessage, "the player id must be UTF-8 text without control characters")
	}
	return nil
}

// Label is how Redis stores who a row or a session belongs to: "g" for a guest or "p", then the nickname.
func (p Player) Label() string {
	if p.Guest {
		return "g" + p.Nickname
	}
	return "p" + p.Nickname
}

// Profile is what a script needs to bring the player online: the folded nickname, a tab, and the label.
func (p Player) Profile() string { return Fold(p.Nickname) + "\t" + p.Label() }

// FromLabel is the reverse of Label.
func FromLabel(id, label string) Player {
	return Player{ID: id, Nickname: label[1:], Guest: label[0] == 'g'}
}
