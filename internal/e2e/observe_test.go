package e2e

import (
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pulseboard/internal/app"
)

func TestMetricsFollowTheGameAndAnswerWithoutRedis(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	s := st.serve()
	mia, zed, amy := s.join("mia"), s.join("zed"), s.join("amy")
	s.get("/metrics").requireRefusal(t, http.StatusUnauthorized, "unauthorized", "admin key")
	s.request(mia.Token, http.MethodGet, "/metrics", nil).requireRefusal(t, http.StatusForbidden, "forbidden", "admin")
	mia.click(4)
	mia.send("Nonsense")
	st.expire(zed.ID)
	st.lapseUnheard(amy.ID)

	for series, want := range map[string]string{
		"redis_up": "1", "notifications_arriving": "1", "online": "1", "sockets": "3", "clicks_total": "4",
		`removals_total{cause="notification"}`: "1", `removals_total{cause="sweep"}`: "1", "removal_delay_seconds_count": "2",
		`refusals_total{code="unknown_type"}`: "1",
	} {
		eventuallyEqual(t, series+" "+want, func() string { return series + " " + s.metricValue(series) })
	}

	st.redis.Kill()
	assert.Equal(t, "0", s.metricValue("redis_up"))
	eventuallyEqual(t, "0", func() string { return s.metricValue("notifications_arriving") })
	st.redis.Restart()
}

func TestSecretsReachNoLogAndNoError(t *testing.T) {
	t.Parallel()
	const password = "password-of-the-tests"
	st := newStage(t, "--requirepass", password)
	s := startServer(t, "redis://:"+password+"@"+st.proxy.Addr, neverLapses)
	mia := s.join("mia")
	forged := mia.Token + "x"
	var said []string
	askEverything := func() {
		for _, credential := range []string{adminKey, adminKey + "x", mia.Token, forged} {
			said = append(said,
				s.request(credential, http.MethodGet, "/api/status", nil).Body,
				s.request(credential, http.MethodGet, "/metrics", nil).Body,
				s.request(credential, http.MethodGet, "/api/online?cursor="+credential, nil).Body,
				s.request(credential, http.MethodGet, "/nowhere/"+credential, nil).Body,
				s.request(credential, http.MethodPost, "/api/players", `{"token":"`+credential).Body,
				readResponse(t, s.sendRaw("GET / HTTP/1.1\r\nAuthorization: Bearer "+credential+"\r\nContent-Length: x\r\n\r\n")).Body)
		}
		for _, token := range []string{adminKey, forged} {
			mia.send("NewUser", object{"token": token})
			said = append(said, mia.awaitError("token_invalid").Raw)
		}
	}

	askEverything()
	st.do("CONFIG", "SET", "requirepass", "changed")
	st.proxy.Cut()
	mia.click(1)
	s.awaitLog("WRONGPASS")
	askEverything()
	st.redis.Restart()
	mia.awaitRanks("live", "mia:1")

	for _, url := range []string{"redis://:" + password + "@" + st.redis.Addr + "/x", "redis://:%zz" + password + "@" + st.redis.Addr,
		"redis://nobody:" + password + "@" + st.redis.Addr} {
		environment := app.Environment{RedisURL: url, Game: "default", Log: slog.New(slog.NewTextHandler(s.logs, nil))}
		_, err := app.Start(t.Context(), app.Config{TTL: time.Hour, Top: 1}, environment)
		require.Error(t, err)
		said = append(said, err.Error())
	}

	everything := strings.Join(said, "\n") + s.logs.String()
	for _, secret := range []string{password, adminKey, tokenSecret, mia.Token[strings.LastIndex(mia.Token, "."):]} {
		assert.NotContains(t, everything, secret)
	}
}
