package notify

import (
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"pulseboard/internal/refusal"
	"pulseboard/internal/wire"
	"pulseboard/presence"
)

// announcer acts on records, renames, bans and erasures, in order and once each, also those made while the subscriber was away.
type announcer struct {
	hub    *Hub
	pacer  pacer
	lastID string
}

func newAnnouncer(hub *Hub) *announcer {
	a := &announcer{hub: hub, lastID: strconv.FormatInt(int64(hub.Store.Now())-1, 10)}
	a.pacer = pacer{hub: hub, round: a.round}
	return a
}

func (a *announcer) round() (written int, again time.Duration) {
	announcements, err := a.hub.Store.Announcements(a.hub.ctx, a.lastID)
	if err != nil || len(announcements) == 0 {
		if err != nil {
			again = retryPause
		}
		return 0, again
	}

	// Records of one round share a write.
	var forPlayers, forAnyone []byte
	for _, announcement := range announcements {
		a.lastID = announcement.ID
		switch fields := announcement.Fields; fields["kind"] {
		case "record":
			frame := recordFrame(fields)
			forPlayers = append(forPlayers, frame...)
			if a.hub.Access.CheckAnonymous(fields["live"] == "1") == nil {
				forAnyone = append(forAnyone, frame...)
			}
		case "renamed":
			renamed := presence.FromLabel(fields["playerId"], fields["label"])
			for _, viewer := range a.viewersOf(renamed.ID) {
				viewer.renamed.Store(&renamed)
			}
		case "banned":
			for _, viewer := range a.viewersOf(fields["playerId"]) {
				viewer.conn.Send(wire.Message("Error", "", refusal.ErrBanned))
				viewer.conn.CloseWith(wire.CloseBanned, refusal.ErrBanned.Message)
			}
		case "erased":
			for _, viewer := range a.viewersOf(fields["playerId"]) {
				viewer.conn.CloseWith(wire.CloseErased, "this player was erased")
			}
		}
	}
	// A read returns only so many, so look again soon.
	return a.broadcast(forPlayers, forAnyone), time.Millisecond
}

func recordFrame(fields map[string]string) []byte {
	return wire.Message("NewRecord", "", struct {
		Board    string      `json:"board"`
		PlayerID string      `json:"playerId"`
		Nickname string      `json:"nickname"`
		Score    json.Number `json:"score"`
	}{fields["board"], fields["playerId"], fields["nickname"], json.Number(fields["score"])})
}

func (a *announcer) viewersOf(playerID string) []*Viewer {
	a.hub.mu.Lock()
	defer a.hub.mu.Unlock()
	return slices.Clone(a.hub.byPlayer[playerID])
}

func (a *announcer) broadcast(forPlayers, forAnyone []byte) (written int) {
	if forPlayers == nil {
		return 0
	}
	var players, others []*wire.Conn
	a.hub.mu.Lock()
	for viewer := range a.hub.viewers {
		if viewer.playerID != "" {
			players = append(players, viewer.conn)
		} else if forAnyone != nil {
			others = append(others, viewer.conn)
		}
	}
	a.hub.mu.Unlock()

	for _, conn := range players {
		conn.Send(forPlayers)
	}
	for _, conn := range others {
		conn.Send(forAnyone)
	}
	return len(players) + len(others)
}
