package e2e

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// accessMode is a way to run the server. Each hides more than the one before.
type accessMode int

const (
	modeOpen accessMode = iota
	modeNoGuests
	modePrivate
	modeNone
)

var accessModeFlags = map[accessMode]string{modeOpen: "--private=false", modeNoGuests: "--no-guests", modePrivate: "--private"}

// accessRule returns the code that a caller is refused with, or "".
type accessRule func(mode accessMode, caller string) string

// tokenRefusal is what a caller gets where a player's token, or the admin key, is needed.
func tokenRefusal(mode accessMode, caller string) string {
	switch {
	case caller == "nobody":
		return "unauthorized"
	case caller == "guest" && mode != modeOpen:
		return "token_invalid"
	case caller == "banned":
		return "banned"
	}
	return ""
}

// tokenFrom lets anyone in, up to a mode.
func tokenFrom(strict accessMode) accessRule {
	return func(mode accessMode, caller string) string {
		if mode < strict {
			return ""
		}
		return tokenRefusal(mode, caller)
	}
}

// onlyFor forbids everyone else whose credential is good.
func onlyFor(allowed ...string) accessRule {
	return func(mode accessMode, caller string) string {
		if code := tokenRefusal(mode, caller); slices.Contains(allowed, caller) || code != "" && code != "banned" {
			return code
		}
		return "forbidden"
	}
}

func forTheAdmin(mode accessMode, caller string) string {
	if code := onlyFor("admin")(mode, caller); code != "token_invalid" {
		return code
	}
	return "unauthorized"
}

func whileGuestsAreWelcome(mode accessMode, _ string) string {
	if mode == modeOpen {
		return ""
	}
	return "forbidden"
}

func forPlayersEvenIfBanned(mode accessMode, caller string) string {
	if caller == "banned" {
		return ""
	}
	return onlyFor("guest", "player")(mode, caller)
}

// routeAccess is in an order in which every request succeeds for those who may make it.
var routeAccess = []struct {
	method, path string
	body         any
	rule         accessRule
}{
	{"GET", "/healthz", nil, tokenFrom(modeNone)},
	{"GET", "/readyz", nil, tokenFrom(modeNone)},
	{"GET", "/openapi.json", nil, tokenFrom(modeNone)},
	{"GET", "/api/game", nil, tokenFrom(modeNone)},

	{"GET", "/api/boards", nil, tokenFrom(modePrivate)},
	{"GET", "/api/online/count", nil, tokenFrom(modePrivate)},
	{"GET", "/api/boards/cup?limit=5&offset=0&season=1", nil, tokenFrom(modePrivate)},
	{"GET", "/api/boards/cup/players/mia?around=1", nil, tokenFrom(modePrivate)},
	{"GET", "/api/boards/cup/seasons", nil, tokenFrom(modePrivate)},
	{"GET", "/api/boards/live", nil, tokenFrom(modeNoGuests)},
	{"GET", "/api/boards/live?players=mia,zed", nil, tokenFrom(modeNoGuests)},
	{"GET", "/api/boards/live/players/mia", nil, tokenFrom(modeNoGuests)},
	{"GET", "/api/boards/live/seasons", nil, tokenFrom(modeNoGuests)},

	{"POST", "/api/players", object{}, whileGuestsAreWelcome},
	{"POST", "/api/heartbeat", nil, onlyFor("guest", "player", "banned")},
	{"GET", "/api/online?limit=1", nil, tokenFrom(modeOpen)},
	{"POST", "/api/leave", nil, forPlayersEvenIfBanned},
	{"POST", "/api/boards/open/scores", object{"score": 1}, tokenFrom(modeOpen)},
	{"POST", "/api/boards/open/scores", object{"playerId": "mia", "score": 1}, onlyFor("admin")},
	{"POST", "/api/boards/cup/scores", object{"score": 1, "metadata": object{"level": 3}}, onlyFor("admin")},

	{"GET", "/metrics", nil, forTheAdmin},
	{"GET", "/api/status", nil, forTheAdmin},
	{"GET", "/api/bans", nil, forTheAdmin},
	{"GET", "/api/players/mia", nil, forTheAdmin},
	{"GET", "/api/boards/cup/csv", nil, forTheAdmin},
	{"GET", "/api/boards/cup/players?nickname=mi&minScore=1", nil, forTheAdmin},
	{"PUT", "/api/boards/new", object{"reset": "weekly", "min": 0}, forTheAdmin},
	{"PUT", "/api/boards/cup", object{"max": nil}, forTheAdmin},
	{"POST", "/api/boards/new/reset", nil, forTheAdmin},
	{"DELETE", "/api/boards/new", nil, forTheAdmin},
	{"DELETE", "/api/boards/cup/players/mia", nil, forTheAdmin},
	{"DELETE", "/api/boards/open/players?guests=true", nil, forTheAdmin},
	{"PUT", "/api/bans/mia", nil, forTheAdmin},
	{"DELETE", "/api/bans/mia", nil, forTheAdmin},
	{"DELETE", "/api/players/mia", nil, forTheAdmin},
}

// startGuarded returns a server on which mia is online and has a row, and the credentials of everyone else.
func startGuarded(t *testing.T, mode accessMode) (*server, map[string]string) {
	t.Helper()
	s := startAlone(t, accessModeFlags[mode], "--ttl=1h")
	s.defineBoard("cup", object{})
	s.defineBoard("open", object{"source": "players"})
	s.request(signToken(t, "mia", "mia"), http.MethodPost, "/api/heartbeat", nil)
	s.score("cup", "mia", 5)
	s.admin(http.MethodPut, "/api/bans/banned", nil)
	return s, map[string]string{
		"nobody": "",
		"guest":  signClaims(t, object{"sub": "guest", "name": "guest", "guest": true}),
		"player": signToken(t, "player", "player"),
		"banned": signToken(t, "banned", "banned"),
		"admin":  adminKey,
	}
}

func TestEveryRouteAsEveryCaller(t *testing.T) {
	t.Parallel()
	for mode, flag := range accessModeFlags {
		t.Run(flag, func(t *testing.T) {
			t.Parallel()
			s, credentials := startGuarded(t, mode)
			contract := loadContract(s)
			for _, route := range routeAccess {
				for _, caller := range []string{"nobody", "guest", "player", "banned", "admin"} {
					var body any
					if fields, ok := route.body.(object); ok {
						own := object{"nickname": "new " + caller, "playerId": caller}
						if route.method == http.MethodPut {
							clear(own)
						}
						maps.Copy(own, fields)
						body = own
					}
					reply := contract.request(credentials[caller], route.method, route.path, body)
					want := route.rule(mode, caller)
					assert.Equal(t, want, reply.Get("code").Str, "%s %s as %s: %s", route.method, route.path, caller, reply.Body)
					assert.Equal(t, want == "", reply.Status < http.StatusBadRequest, "%s %s as %s", route.method, route.path, caller)
				}
			}
			if mode == modeOpen {
				assert.Equal(t, []string{"GET /ws"}, contract.untried(), "the table covers every other operation")
			}
		})
	}
}

// messageAccess gives, for each message, its reply if it has one and the mode from which it needs a join.
// Where that is every mode, the refusal is not_joined.
var messageAccess = []struct {
	kind   string
	fields object
	reply  string
	strict accessMode
}{
	{"GetTime", nil, "Time", modeNone},
	{"Subscribe", object{"board": "cup"}, "RankUpdate", modePrivate},
	{"Subscribe", object{"board": "live"}, "RankUpdate", modeNoGuests},
	{"Unsubscribe", object{"board": "cup"}, "", modeNone},
	{"SubscribeOnline", nil, "OnlineUpdate", modePrivate},
	{"UnsubscribeOnline", nil, "", modeNone},
	{"GetBest", object{"board": "cup"}, "Best", modePrivate},
	{"GetBest", object{"board": "live"}, "Best", modeNoGuests},
	{"Heartbeat", nil, "", modeOpen},
	{"UserClick", nil, "", modeOpen},
	{"GameStart", nil, "GameStarted", modeOpen},
	{"GameEnd", object{"run": "unknown", "elapsedMs": 0, "items": []int{}, "score": 0}, "score_rejected", modeOpen},
	{"UserClick", object{"nickname": "mia"}, "forbidden", modeOpen},
	{"UserInactive", object{"nickname": "mia"}, "forbidden", modeOpen},
	{"UserInactive", nil, "", modeOpen},
}

// outcomeOf sends a message, and returns the type of its reply, the code of its error, or "" if it got neither.
func (c *client) outcomeOf(kind string, fields object, id string, expectsReply bool) (outcome string) {
	c.t.Helper()
	c.send(kind, fields, object{"id": id})
	find := func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		i := slices.IndexFunc(c.messages, func(message gjson.Result) bool { return message.Get("id").Str == id })
		if i >= 0 {
			outcome = c.messages[i].Get("[code,type].0").Str
		}
		return i >= 0 || !expectsReply
	}
	if !expectsReply {
		c.send("GetTime", object{"id": "after " + id})
		c.awaitWhere("Time", func(reply gjson.Result) bool { return reply.Get("id").Str == "after "+id })
	}
	eventuallyEqual(c.t, true, find)
	return outcome
}

func TestEveryMessageAsEveryCaller(t *testing.T) {
	t.Parallel()
	for mode, flag := range accessModeFlags {
		t.Run(flag, func(t *testing.T) {
			t.Parallel()
			s, credentials := startGuarded(t, mode)
			joins := map[string]string{"player": "Welcome", "guest": "token_invalid", "admin": "token_invalid", "nobody": "nickname_invalid"}
			if mode == modeOpen {
				joins["guest"] = "Welcome"
			} else {
				joins["nobody"] = "forbidden"
			}
			for caller, joined := range joins {
				socket := s.dial()
				require.Equal(t, joined, socket.outcomeOf("NewUser", object{"token": credentials[caller]}, "join", true), caller)
				for i, message := range messageAccess {
					want := message.reply
					if joined != "Welcome" && message.strict == modeOpen {
						want = "not_joined"
					} else if joined != "Welcome" && mode >= message.strict {
						want = "unauthorized"
					}
					assert.Equal(t, want, socket.outcomeOf(message.kind, message.fields, strconv.Itoa(i), want != ""), "%v as %s", message, caller)
				}
			}
			assert.Contains(t, s.ranking("live"), "mia:0")
		})
	}
}
