package leaderboard

import "pulseboard/internal/refusal"

var errNeedsToken = refusal.New(refusal.Unauthorized, "reading this needs a token")

// Access says what may be read without a token.
type Access struct {
	// NoGuests hides live boards, which show who is online.
	NoGuests bool
	// Private hides everything.
	Private bool
}

// CheckAnonymous refuses a reader without a token, if it must. live is whether a live board is being read.
func (a Access) CheckAnonymous(live bool) error {
	if a.Private || a.NoGuests && live {
		return errNeedsToken
	}
	return nil
}
