package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

func TestPresenceOverHTTPAlone(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	s := st.serve("--ttl=5m")
	mia := s.joinOverHTTP("mia")
	id, token, login := mia.Get("playerId").Str, mia.Get("token").Str, mia.Get("loginTime").Time()
	assert.Equal(t, `["mia",300000,1]`, mia.Get("[nickname,ttlMs,version]").Raw)
	assert.JSONEq(t, `{"count":1}`, s.get("/api/online/count").Body)

	st.lapseIn(4*time.Minute, id)
	beat := s.request(token, http.MethodPost, "/api/heartbeat", nil)
	assert.Equal(t, login, beat.Get("loginTime").Time())
	assert.JSONEq(t, asJSON(t, object{"count": 1, "next": nil, "players": []object{{
		"playerId": id, "nickname": "mia", "loginTime": mia.Get("loginTime").Str,
		"lastSeen": beat.Get("expiresAt").Time().Add(-5 * time.Minute).Format("2006-01-02T15:04:05.000Z"),
	}}}), s.request(token, http.MethodGet, "/api/online", nil).Body)

	st.lapseIn(0, id)
	s.awaitRanking("live")
	assert.True(t, s.request(token, http.MethodPost, "/api/heartbeat", nil).Get("loginTime").Time().After(login))
	assert.Equal(t, []string{"mia"}, s.onlineNames())

	for range 2 {
		assert.Equal(t, http.StatusNoContent, s.request(token, http.MethodPost, "/api/leave", nil).Status)
		assert.JSONEq(t, `{"count":0,"players":[],"next":null}`, s.request(token, http.MethodGet, "/api/online", nil).Body)
	}
}

func TestPresenceRequestsAreRefusedWithTheirCause(t *testing.T) {
	t.Parallel()
	s := startAlone(t, neverLapses)
	token := s.joinOverHTTP("mia").Get("token").Str
	for _, c := range []struct {
		credential, method, path string
		body                     any
		status                   int
		code, cause              string
	}{
		{"", "POST", "/api/players", object{"nickname": "MIA"}, 409, "nickname_taken", "online"},
		{"", "POST", "/api/players", object{}, 400, "nickname_invalid", "empty"},
		{"", "POST", "/api/players", object{"nickname": 7}, 400, "bad_message", "nickname must be a string"},
		{"", "POST", "/api/players", "nickname=zed", 400, "bad_message", "not valid JSON"},
		{"", "POST", "/api/heartbeat", nil, 401, "unauthorized", "needs a token"},
		{token + "x", "POST", "/api/heartbeat", nil, 401, "token_invalid", "the token"},
		{adminKey, "POST", "/api/leave", nil, 403, "forbidden", "not the admin key"},
		{"", "GET", "/api/online", nil, 401, "unauthorized", "needs a token"},
		{token, "GET", "/api/online?limit=1001", nil, 400, "bad_message", "from 1 to 1000"},
		{token, "GET", "/api/online?cursor=x", nil, 400, "bad_message", "cursor"},
	} {
		s.request(c.credential, c.method, c.path, c.body).requireRefusal(t, c.status, c.code, c.cause)
	}
	assert.Equal(t, []string{"mia"}, s.onlineNames())
}

func TestPagingNeitherRepeatsNorSkipsWhilePeopleComeAndGo(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	s := st.serve("--ip-limit=0")
	as := func(name, path string) {
		require.Less(t, s.request(signToken(t, name, name), http.MethodPost, path, nil).Status, 300)
	}
	var stayers []string
	for i := range 20 {
		stayers = append(stayers, fmt.Sprint("stays", i))
		as(stayers[i], "/api/heartbeat")
		as(fmt.Sprint("goes", i), "/api/heartbeat")
	}

	var listed []string
	for cursor, turn := "", 0; cursor != "" || turn == 0; turn++ {
		page := s.admin(http.MethodGet, "/api/online?limit=3&cursor="+cursor, nil)
		names := nicknamesIn(page.Get("players"))
		listed, cursor = append(listed, names...), page.Get("next").Str
		// The players at the cursor, behind it and ahead of it all move.
		for _, name := range append(names, fmt.Sprint("goes", turn), stayers[turn]) {
			if !slices.Contains(stayers, name) {
				as(name, "/api/leave")
			}
			as(name, "/api/heartbeat")
		}
		as(fmt.Sprint("comes", turn), "/api/heartbeat")
	}

	assert.Subset(t, listed, stayers)
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(listed))), len(listed), "nobody twice: %v", listed)
	assert.NotRegexp(t, `cmdstat_(keys|[hsz]?scan|hgetall|hkeys):`, st.do("INFO", "commandstats"))
}

func TestOnlineUpdateListsPlayersOnlyToSocketsThatJoined(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	one, two := st.serve(), st.serve()
	watcher := one.dial()
	watcher.send("SubscribeOnline", object{"id": "a"})
	assert.JSONEq(t, `{"type":"OnlineUpdate","id":"a","count":0}`, watcher.await("OnlineUpdate").Raw)
	zed := two.join("zed")
	assert.JSONEq(t, `{"type":"OnlineUpdate","count":1}`, watcher.await("OnlineUpdate").Raw)

	watcher.joinWith(object{"nickname": "mia"})
	assert.JSONEq(t, asJSON(t, object{"playerId": zed.ID, "nickname": "zed", "loginTime": two.loginTimeOf(zed.ID)}),
		watcher.awaitOnline("mia", "zed").Get("players.1").Raw)

	zed.send("Heartbeat")
	zed.click(1)
	watcher.awaitRanks("live", "zed:1", "mia:0")
	zed.send("UserInactive")
	assert.EqualValues(t, 1, watcher.await("OnlineUpdate").Get("count").Int(), "activity alone sends no update")

	watcher.send("UnsubscribeOnline")
	watcher.sync()
	other := one.resume(watcher.Token)
	other.send("SubscribeOnline")
	zed.click(1)
	other.awaitOnline("zed", "mia")
	watcher.sync()
	updates := watcher.all("OnlineUpdate")
	assert.EqualValues(t, 1, updates[len(updates)-1].Get("count").Int())
}

func TestTabsOnTwoServersAreOnePlayerWithOneLeave(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	one, two := st.serve(), st.serve()
	first := one.join("mia")
	login := one.loginTimeOf(first.ID)
	second, third := two.resume(first.Token), two.resume(first.Token)
	require.Equal(t, http.StatusOK, one.request(first.Token, http.MethodPost, "/api/heartbeat", nil).Status)
	first.click(1)
	second.click(2)
	third.awaitRanks("live", "mia:3")
	stillOnline := func(after string) {
		t.Helper()
		assert.Equal(t, []string{"mia:3"}, one.ranking("live"), after)
		assert.Equal(t, login, one.loginTimeOf(first.ID), after)
	}

	first.send("UserInactive")
	one.awaitStored(first)
	stillOnline("one tab was done")
	second.close()
	two.awaitStatus("sockets", "1")
	two.awaitStored()
	stillOnline("another closed")
	require.Equal(t, http.StatusNoContent, two.request(first.Token, http.MethodPost, "/api/leave", nil).Status)
	stillOnline("the HTTP client left")

	third.send("UserInactive")
	two.awaitStored(third)
	assert.Empty(t, one.ranking("live"))
	assert.Empty(t, one.onlineNames())
}

func TestATabThatWentSilentDoesNotHoldAPlayerOnline(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	s := st.serve()
	mia := s.join("mia")
	// What a tab on a server that was killed leaves behind, once its own deadline has passed.
	st.do("APPEND", defaultPrefix+"ttl:"+mia.ID, " gone=1")
	mia.send("UserInactive")
	s.awaitStored(mia)
	assert.Empty(t, s.onlineNames())
}

func TestAThousandClientsReconnectingGetMergedUpdates(t *testing.T) {
	t.Parallel()
	const crowd = 1000
	s := startAlone(t, neverLapses, "--ip-limit=0", "--top=1")
	watcher := s.dial()
	watcher.send("SubscribeOnline")
	clients, joins := make([]*client, crowd), make([]object, crowd)
	for i := range clients {
		clients[i], joins[i] = s.dial(), object{"token": signToken(t, fmt.Sprint(i), "player")}
	}
	for i, c := range clients {
		c.send("NewUser", joins[i])
	}

	updates := 0
	for _, c := range clients {
		c.awaitWhere("RankUpdate", func(update gjson.Result) bool { return update.Get("total").Int() == crowd })
		updates += len(c.all("RankUpdate"))
	}
	watcher.awaitWhere("OnlineUpdate", func(update gjson.Result) bool { return update.Get("count").Int() == crowd })
	assert.Less(t, updates, crowd*crowd/4, "one update a join would make a million")
	assert.Less(t, len(watcher.all("OnlineUpdate")), crowd)

	clients[0].send("SubscribeOnline")
	assert.Len(t, clients[0].await("OnlineUpdate").Get("players").Array(), 100)
}
