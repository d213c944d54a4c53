package token

import (
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pulseboard/internal/refusal"
	"pulseboard/presence"
)

const secret = "secret-of-the-tests"

func sign(t *testing.T, method jwt.SigningMethod, key any, fields jwt.MapClaims) string {
	t.Helper()
	signed, err := jwt.NewWithClaims(method, fields).SignedString(key)
	require.NoError(t, err)
	return signed
}

func TestAGuestsTokenNamesThemForAYear(t *testing.T) {
	guest := presence.NewGuest("小明😀")
	signed, err := ForGuest(secret, guest)
	require.NoError(t, err)
	player, err := Verify(secret, signed)
	require.NoError(t, err)
	assert.Equal(t, guest, player)

	var read claims
	_, _, err = parser.ParseUnverified(signed, &read)
	require.NoError(t, err)
	assert.WithinDuration(t, time.Now().AddDate(0, 0, 365), read.ExpiresAt.Time, 2*time.Hour)
}

func TestATokenWithoutANameShowsItsID(t *testing.T) {
	fields := jwt.MapClaims{"sub": "auth0|42", "exp": time.Now().Add(time.Hour).Unix()}
	player, err := Verify(secret, sign(t, jwt.SigningMethodHS256, []byte(secret), fields))
	require.NoError(t, err)
	assert.Equal(t, presence.Player{ID: "auth0|42", Nickname: "auth0|42"}, player)
}

func TestABadTokenIsRefusedWithTheCause(t *testing.T) {
	later, earlier := time.Now().Add(time.Hour).Unix(), time.Now().Add(-time.Hour).Unix()
	valid := jwt.MapClaims{"sub": "1", "exp": later}
	with := func(fields jwt.MapClaims) string { return sign(t, jwt.SigningMethodHS256, []byte(secret), fields) }
	for name, c := range map[string]struct{ token, cause string }{
		"another secret":    {sign(t, jwt.SigningMethodHS256, []byte("another"), valid), "token secret"},
		"another algorithm": {sign(t, jwt.SigningMethodHS512, []byte(secret), valid), "HS256"},
		"no signature":      {sign(t, jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, valid), "HS256"},
		"expired":           {with(jwt.MapClaims{"sub": "1", "exp": earlier}), "has expired"},
		"early":             {with(jwt.MapClaims{"sub": "1", "exp": later, "nbf": later}), "not valid yet"},
		"no exp":            {with(jwt.MapClaims{"sub": "1"}), "no exp"},
		"no sub":            {with(jwt.MapClaims{"exp": later}), "id is empty"},
		"a path as sub":     {with(jwt.MapClaims{"sub": "..", "exp": later}), "URL path"},
		"numeric sub":       {with(jwt.MapClaims{"sub": 1, "exp": later}), "text sub"},
		"long sub":          {with(jwt.MapClaims{"sub": strings.Repeat("1", 256), "exp": later}), "255 bytes"},
		"newline in sub":    {with(jwt.MapClaims{"sub": "1\n2", "exp": later}), "control characters"},
		"newline in name":   {with(jwt.MapClaims{"sub": "1", "name": "a\nb", "exp": later}), "line break"},
		"not a JWT":         {"hello", "not a JWT"},
	} {
		t.Run(name, func(t *testing.T) {
			player, err := Verify(secret, c.token)
			require.ErrorContains(t, err, c.cause)
			assert.True(t, refusal.Is(err, refusal.TokenInvalid))
			assert.Zero(t, player)
		})
	}
}
