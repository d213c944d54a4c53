package presence

import (
	"context"
	_ "embed"
	"strconv"
	"strings"
	"time"

	"pulseboard/internal/store"
)

// Lua defines the `presence` functions, for scripts that change presence and scores in one step.
//
//go:embed presence.lua
var Lua string

var (
	//go:embed list.lua
	listLua    string
	listScript = store.NewScript(store.Reads, listLua)

	countScript = store.NewScript(store.Reads, "return {call('ZCARD', prefix .. 'online')}")

	//go:embed touch.lua
	touchLua    string
	touchScript = store.NewScript(store.Tidies, Lua, touchLua)
)

// Roster reads who is online in one game.
type Roster struct {
	// TTL is the silence after which a player is offline.
	TTL time.Duration

	store  *store.Store
	counts *store.ReadQueue[howMany, int64]
}

// NewRoster does not talk to Redis.
func NewRoster(db *store.Store, ttl time.Duration) Roster {
	return Roster{ttl, db, store.NewReadQueue(func(ctx context.Context, _ []howMany) (func(int) (int64, error), error) {
		reply, err := db.Run(ctx, countScript)
		return func(int) (int64, error) { return reply.Int(0), nil }, err
	})}
}

// howMany is the same question whoever asks, so a crowd shares each answer.
type howMany struct{}

func (howMany) LookUps() int64 { return 1 }

// Count returns how many players are online.
func (r Roster) Count(ctx context.Context) (int64, error) { return r.counts.Ask(ctx, howMany{}) }

// Entry is one line of the online list.
type Entry struct {
	PlayerID  string     `json:"playerId"`
	Nickname  string     `json:"nickname"`
	LoginTime store.Time `json:"loginTime"`
	LastSeen  store.Time `json:"lastSeen,omitempty"`
}

// Page is part of the online list. Next is the cursor of the following page, or 0 on the last.
type Page struct {
	Count   int64
	Players []Entry
	Next    int64
}

// List returns up to size players, newest first, from a cursor or from 0.
func (r Roster) List(ctx context.Context, cursor, size int64) (Page, error) {
	below := "+inf"
	if cursor != 0 {
		below = strconv.FormatInt(cursor, 10)
	}
	reply, err := r.store.Run(ctx, listScript, below, size)
	ids, sessions, deadlines := reply.List(2), reply.List(3), reply.List(4)
	page := Page{Count: reply.Int(0), Next: reply.Int(1), Players: make([]Entry, 0, len(ids))}
	for i := range ids {
		session := strings.SplitN(sessions.Text(i), "\t", 3)
		if len(session) < 3 {
			continue // evicted from a Redis that is set to evict
		}
		loginTime, _ := strconv.ParseInt(session[0], 10, 64)
		page.Players = append(page.Players, Entry{
			PlayerID:  ids.Text(i),
			Nickname:  FromLabel(ids.Text(i), session[2]).Nickname,
			LoginTime: store.Time(loginTime),
			LastSeen:  max(store.Time(loginTime), deadlines.Time(i).Add(-r.TTL)),
		})
	}
	return page, err
}

// Due is what TouchDue found.
type Due struct {
	Count int
	// Lost are the players whose notification should have removed them by now.
	Lost []string
	// Next is the time to the next deadline, or negative if there is none.
	Next time.Duration
}

// TouchDue makes Redis expire up to limit keys that are past their deadline.
func (r Roster) TouchDue(ctx context.Context, limit int, grace time.Duration) (Due, error) {
	reply, err := r.store.Run(ctx, touchScript, limit, grace.Milliseconds())
	return Due{int(reply.Int(0)), reply.List(1).Texts(), time.Duration(reply.Int(2)) * time.Millisecond}, err
}

// PlayerOfKey returns whose TTL key this is, if it is one of this game's.
func (r Roster) PlayerOfKey(key string) (id string, ok bool) {
	return strings.CutPrefix(key, r.store.Key("ttl:"))
}
