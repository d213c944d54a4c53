package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pulseboard/internal/app"
	"pulseboard/internal/redistest"
)

const (
	// neverLapses keeps a slow machine from taking anyone offline. Tests force the lapses that they want.
	neverLapses   = "--ttl=1h"
	defaultPrefix = "pb:{default}:"
	expiryChannel = "__keyevent@0__:expired"
	flagsSetting  = "notify-keyspace-events"
)

// stage is a Redis that servers reach through a faulty proxy, and the test directly.
type stage struct {
	t     *testing.T
	redis *redistest.Server
	proxy *redistest.Proxy
	db    *goredis.Client
}

func newStage(t *testing.T, redisArgs ...string) *stage {
	t.Helper()
	redis := redistest.Start(t, redisArgs...)
	return &stage{t, redis, redistest.NewProxy(t, redis.Addr), redis.Client()}
}

func (st *stage) serve(flags ...string) *server {
	st.t.Helper()
	return st.serveTuned(func(*app.Config) {}, flags...)
}

func (st *stage) serveTuned(tune func(*app.Config), flags ...string) *server {
	st.t.Helper()
	return startTuned(st.t, st.proxy.URL(), tune, append([]string{neverLapses}, flags...)...)
}

func (st *stage) do(command ...any) any {
	st.t.Helper()
	reply, err := st.db.Do(st.t.Context(), command...).Result()
	require.NoError(st.t, err)
	return reply
}

// forEach runs Lua with `key`, the TTL key, `id`, `deadlines` and `now` for each player, all in one step.
func (st *stage) forEach(ids []string, lua string) {
	st.t.Helper()
	script := `local time, deadlines = redis.call('TIME'), KEYS[1] .. 'deadlines'
		local now = time[1] * 1000 + math.floor(time[2] / 1000)
		for _, id in ipairs(ARGV) do local key = KEYS[1] .. 'ttl:' .. id ` + lua + ` end return 1`
	require.NoError(st.t, st.db.Eval(st.t.Context(), script, []string{defaultPrefix}, ids).Err())
}

// lapseIn moves the players' deadlines, as if they had been silent for all but that much of the TTL.
func (st *stage) lapseIn(wait time.Duration, ids ...string) {
	st.t.Helper()
	st.forEach(ids, fmt.Sprintf(`redis.call('PEXPIREAT', key, now + %d) redis.call('ZADD', deadlines, 'XX', now + %[1]d, id)`,
		max(wait.Milliseconds(), 2)))
}

// expire has Redis expire a TTL key and leaves the deadline far off, so only the notification can remove the player.
func (st *stage) expire(id string) {
	st.t.Helper()
	st.do("PEXPIRE", defaultPrefix+"ttl:"+id, 1)
	eventuallyEqual(st.t, any(int64(0)), func() any { return st.do("EXISTS", defaultPrefix+"ttl:"+id) })
}

// lapseUnheard is a lapse whose notification is lost, so only the sweep can remove the players.
func (st *stage) lapseUnheard(ids ...string) {
	st.t.Helper()
	st.forEach(ids, `redis.call('DEL', key) redis.call('ZADD', deadlines, 'XX', now - 1000, id)`)
}

// contents returns every key of db 0 that matches, with its value as text.
func (st *stage) contents(pattern string) map[string]string {
	st.t.Helper()
	const script = `local reads = {string = {'GET'}, hash = {'HGETALL'}, set = {'SMEMBERS'},
			zset = {'ZRANGE', 0, -1, 'WITHSCORES'}, stream = {'XRANGE', '-', '+'}}
		local all = {}
		for _, key in ipairs(redis.call('KEYS', ARGV[1])) do
			local read = reads[redis.call('TYPE', key).ok]
			if read then all[#all + 1] = {key, redis.call(read[1], key, unpack(read, 2))} end
		end
		return all`
	contents := map[string]string{}
	for _, entry := range st.do("EVAL", script, 0, pattern).([]any) {
		contents[entry.([]any)[0].(string)] = fmt.Sprint(entry.([]any)[1])
	}
	return contents
}

// tracesOf returns the keys whose name or value holds any of the texts.
func (st *stage) tracesOf(texts ...string) (keys []string) {
	st.t.Helper()
	for key, value := range st.contents("*") {
		if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(key+value, text) }) {
			keys = append(keys, key)
		}
	}
	return keys
}

// patiently repeats an admin's request for as long as Redis is away.
func (s *server) patiently(path string) (reply response) {
	s.t.Helper()
	eventuallyEqual(s.t, http.StatusOK, func() int {
		reply = s.request(adminKey, http.MethodGet, path, nil)
		return reply.Status
	})
	return reply
}

// awaitStatus waits until a field of /api/status is this JSON.
func (s *server) awaitStatus(field, want string) {
	s.t.Helper()
	eventuallyEqual(s.t, want, func() string { return s.patiently("/api/status").Get(field).Raw })
}

// awaitStored returns once Redis has everything that these sockets of the server have sent.
// Writes keep their order, so it is enough to wait for one more.
func (s *server) awaitStored(sockets ...*client) {
	s.t.Helper()
	for _, socket := range sockets {
		socket.sync()
	}
	nobody := signToken(s.t, "nobody", "nobody")
	eventuallyEqual(s.t, http.StatusNoContent, func() int { return s.request(nobody, http.MethodPost, "/api/leave", nil).Status })
}

func (s *server) awaitLog(text string) {
	s.t.Helper()
	eventuallyEqual(s.t, true, func() bool { return strings.Contains(s.logs.String(), text) })
}

// metricValue returns a series of /metrics, named without its prefix, or "" if there is none.
func (s *server) metricValue(series string) string {
	s.t.Helper()
	line := regexp.MustCompile(`(?m)^pulseboard_` + regexp.QuoteMeta(series) + ` (\S+)$`)
	if found := line.FindStringSubmatch(s.patiently("/metrics").Body); found != nil {
		return found[1]
	}
	return ""
}

// joinOverHTTP makes a guest with no socket, and returns the reply.
func (s *server) joinOverHTTP(nickname string) response {
	s.t.Helper()
	reply := s.request("", http.MethodPost, "/api/players", object{"nickname": nickname})
	require.Equal(s.t, http.StatusCreated, reply.Status, reply.Body)
	return reply
}

// onlineNames returns the online list, newest first.
func (s *server) onlineNames() []string {
	s.t.Helper()
	return nicknamesIn(s.patiently("/api/online?limit=1000").Get("players"))
}

func (s *server) loginTimeOf(id string) string {
	s.t.Helper()
	return s.patiently("/api/online?limit=1000").Get(`players.#(playerId=="` + id + `").loginTime`).Str
}

func nicknamesIn(players gjson.Result) []string {
	names := []string{}
	for _, player := range players.Array() {
		names = append(names, player.Get("nickname").Str)
	}
	return names
}

// awaitOnline waits for an OnlineUpdate that lists exactly these nicknames, newest first.
func (c *client) awaitOnline(want ...string) gjson.Result {
	c.t.Helper()
	return c.awaitWhere("OnlineUpdate", func(update gjson.Result) bool {
		return update.Get("count").Int() == int64(len(want)) && slices.Equal(nicknamesIn(update.Get("players")), want)
	})
}

// refusedClicks adds up the clicks that the socket was told did not count.
func (c *client) refusedClicks() (clicks int64) {
	for _, refused := range c.all("Error") {
		clicks += max(1, refused.Get("count").Int())
	}
	return clicks
}

func (r response) requireRefusal(t *testing.T, status int, code, cause string) {
	t.Helper()
	require.Equal(t, fmt.Sprint(status, " ", code), fmt.Sprint(r.Status, " ", r.Get("code").Str), r.Body)
	require.Contains(t, r.Get("message").Str, cause)
}
