package api

import (
	"cmp"
	"context"
	"net/netip"

	"pulseboard/internal/refusal"
	"pulseboard/internal/store"
	"pulseboard/internal/token"
	"pulseboard/leaderboard"
	"pulseboard/presence"
)

type welcome struct {
	PlayerID  string     `json:"playerId"`
	Nickname  string     `json:"nickname"`
	Token     string     `json:"token"`
	LoginTime store.Time `json:"loginTime"`
	TTLMs     int64      `json:"ttlMs"`
	Version   int        `json:"version"`
}

// joining is who a NewUser, or a POST /api/players, asks to be.
type joining struct {
	player presence.Player
	claim  leaderboard.Claim
	token  string
}

func (s *Server) parseJoin(request message, from netip.Addr) (joining, error) {
	if version := request.field("version"); version.Value() != nil && version.Value() != float64(protocolVersion) {
		return joining{}, refusal.New(refusal.VersionMismatch, "this server speaks protocol version %d; reload to get a client that does", protocolVersion)
	}
	typed, nicknameErr := request.text("nickname")
	signed, tokenErr := request.text("token")
	if err := cmp.Or(nicknameErr, tokenErr); err != nil {
		return joining{}, err
	}

	if signed == "" {
		if s.Access.NoGuests {
			return joining{}, errNoGuests
		}
		nickname, err := presence.GuestNickname(typed)
		return joining{player: presence.NewGuest(nickname), claim: leaderboard.Claim{Nickname: true, NewGuestFrom: from.String()}}, err
	}

	player, err := s.verify(signed)
	if err != nil || !player.Guest || typed == "" {
		return joining{player: player, token: signed}, err
	}
	nickname, err := presence.GuestNickname(typed)
	isRename := nickname != player.Nickname
	player.Nickname = nickname
	return joining{player: player, claim: leaderboard.Claim{Nickname: isRename}}, err
}

func (s *Server) join(ctx context.Context, connection *leaderboard.Connection, who joining) (welcome, error) {
	session, err := connection.Join(ctx, who.claim)
	player := connection.Player()
	if err == nil && player.Guest {
		who.token, err = token.ForGuest(s.Store.Secrets().TokenSecret, player)
	}
	return welcome{player.ID, player.Nickname, who.token, session.LoginTime, s.Roster.TTL.Milliseconds(), protocolVersion}, err
}
