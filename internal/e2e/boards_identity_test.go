package e2e

import (
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// signClaims signs any claims with the game's secret. They last an hour unless they set exp.
func signClaims(t *testing.T, claims object) string {
	t.Helper()
	return signWith(t, jwt.SigningMethodHS256, []byte(tokenSecret), claims)
}

func signWith(t *testing.T, method jwt.SigningMethod, key any, claims object) string {
	t.Helper()
	all := jwt.MapClaims{"exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(all, claims)
	maps.DeleteFunc(all, func(_ string, value any) bool { return value == nil })
	signed, err := jwt.NewWithClaims(method, all).SignedString(key)
	require.NoError(t, err)
	return signed
}

func TestABackendMayUseAnyID(t *testing.T) {
	t.Parallel()
	s := startAlone(t, "--no-guests", "--ttl=1h")
	s.defineBoard("cup", object{"source": "players"})
	for _, id := range []string{
		"auth0|5f7c8ec7c33c6c004bbafe82", "mia+games@example.com", "https://id.example/u/7?x=1#y", "CN=Mia Lee,O=Example", "{tag}:a=b",
		"100%", "%2F", " ", "76561198000000000", "007", "小明😀", `"\`, "...", "__proto__", strings.Repeat("é", 127) + "x",
	} {
		escaped := url.PathEscape(id)
		player := s.resume(signToken(t, id, "Same Name, and longer than a guest's may be"))
		require.Equal(t, id, player.ID)
		player.click(1)
		player.awaitPlace("live", 1, 1)
		assert.Equal(t, id, s.request(player.Token, http.MethodPost, "/api/boards/cup/scores", object{"score": 5}).Get("playerId").Str)
		assert.Equal(t, id, s.get("/api/boards/cup/players/"+escaped).Get("playerId").Str)
		assert.Equal(t, id, s.get("/api/boards/cup?player="+url.QueryEscape(id)).Get("ranks.0.playerId").Str)

		s.admin(http.MethodPut, "/api/bans/"+escaped, nil)
		assert.Equal(t, 4003, player.awaitClose())
		assert.Equal(t, id, s.admin(http.MethodGet, "/api/bans", nil).Get("bans.0.playerId").Str)
		s.admin(http.MethodDelete, "/api/players/"+escaped, nil)
		s.admin(http.MethodDelete, "/api/bans/"+escaped, nil)
		require.Empty(t, s.ranking("cup"), id)
	}
}

func TestABadTokenIsRefusedWithTheCause(t *testing.T) {
	t.Parallel()
	s := startAlone(t)
	socket, mia := s.dial(), object{"sub": "u1", "name": "mia"}
	for token, cause := range map[string]string{
		signWith(t, jwt.SigningMethodHS256, []byte("another game's secret"), mia):   "not signed with HS256",
		signWith(t, jwt.SigningMethodHS512, []byte(tokenSecret), mia):               "not signed with HS256",
		signWith(t, jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, mia):   "not signed with HS256",
		signClaims(t, object{"sub": "u1", "exp": 1}):                                "has expired",
		signClaims(t, object{"sub": "u1", "exp": nil}):                              "no exp",
		signClaims(t, object{"sub": "u1", "nbf": time.Now().Add(time.Hour).Unix()}): "not valid yet",
		signClaims(t, object{"name": "mia"}):                                        "id is empty",
		signClaims(t, object{"sub": 7}):                                             "text sub",
		signClaims(t, object{"sub": "a\nb"}):                                        "control characters",
		signClaims(t, object{"sub": strings.Repeat("x", 256)}):                      "255 bytes",
		signClaims(t, object{"sub": "u1", "name": "mia\u202e"}):                     "direction",
		signClaims(t, object{"sub": ".."}):                                          "no URL path can hold",
		"not.a.token":                                                               "not a JWT",
	} {
		assertRefusal(t, s.request(token, http.MethodPost, "/api/heartbeat", nil), http.StatusUnauthorized, "token_invalid", cause)
		socket.send("NewUser", object{"token": token, "nickname": "mia"})
		assert.Contains(t, socket.awaitError("token_invalid").Get("message").Str, cause)
		assert.NotContains(t, s.logs.String(), token)
	}
	assert.Empty(t, s.ranking("live"))
}

func TestAGuestsRenameReachesEveryRowAndMovesNone(t *testing.T) {
	t.Parallel()
	s := startAlone(t, "--ttl=1h")
	s.defineBoard("cup", object{"source": "players"})
	mia := s.join("mia")
	s.join("zed")
	s.score("cup", mia.ID, 1)
	s.score("cup", "amy", 1)
	s.endSeason("cup")
	s.score("cup", mia.ID, 2)
	id, oldToken := mia.ID, mia.Token

	mia.send("NewUser", object{"token": oldToken, "nickname": "ZED"})
	mia.awaitError("nickname_taken")
	mia.joinWith(object{"token": oldToken, "nickname": "Maya"})
	assert.Equal(t, id, mia.ID)
	mia.awaitRanks("live", "Maya:0", "zed:0")
	assert.Equal(t, []string{"Maya:2"}, s.ranking("cup"))
	assert.Equal(t, []string{"Maya:1", "amy:1"}, s.rowsAt("/api/boards/cup?season=1"))
	assert.NotEqual(t, id, s.join("mia").ID, "the old name is free")

	// Another tab may still hold the token from before.
	assert.Equal(t, "Maya", s.dial().joinWith(object{"token": oldToken}).Get("nickname").Str)
	s.request(oldToken, http.MethodPost, "/api/boards/cup/scores", object{"score": 3})
	assert.Equal(t, []string{"Maya:3"}, s.ranking("cup"))
}

func TestABackendNamesItsPlayers(t *testing.T) {
	t.Parallel()
	s := startAlone(t, "--ttl=1h")
	s.defineBoard("cup", object{})
	player := s.dial()
	assert.Equal(t, "Mia", player.joinWith(object{"token": signToken(t, "u1", "Mia"), "nickname": "Admin"}).Get("nickname").Str)
	player.click(1)
	s.awaitRanking("alltime", "Mia:1")
	assert.Equal(t, "Mia", s.score("cup", "u1", 5).Get("nickname").Str)

	s.resume(signToken(t, "u1", "Maya"))
	assert.Equal(t, []string{"Maya:1"}, s.ranking("live"))
	assert.Equal(t, []string{"Maya:1"}, s.ranking("alltime"))
	s.admin(http.MethodPost, "/api/boards/cup/scores", object{"playerId": "u1", "nickname": "Maya", "score": 1})
	assert.Equal(t, []string{"Maya:5"}, s.ranking("cup"), "a score that does not count still brings the name")
}
