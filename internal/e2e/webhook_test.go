package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pulseboard/internal/redistest"
)

const hookSecret = "whsec_c2VjcmV0LW9mLXRoZS13ZWJob29rLXRlc3Rz"

// hookCall is one request to a hookReceiver.
type hookCall struct {
	gjson.Result
	request *http.Request
	status  int // 0 until it is answered
}

func (c hookCall) id() string { return c.request.Header.Get("webhook-id") }

// hookReceiver keeps every request, and answers each with the status that its test chooses.
type hookReceiver struct {
	t   *testing.T
	URL string

	mu    sync.Mutex
	calls []hookCall
}

func newHookReceiver(t *testing.T, answer func(hookCall) int) *hookReceiver {
	r := &hookReceiver{t: t}
	listening := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		call := hookCall{Result: gjson.ParseBytes(body), request: request}
		r.mu.Lock()
		index := len(r.calls)
		r.calls = append(r.calls, call)
		r.mu.Unlock()

		status := answer(call)
		r.mu.Lock()
		r.calls[index].status = status
		r.mu.Unlock()
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
	}))
	t.Cleanup(listening.Close)
	r.URL = listening.URL
	return r
}

func acceptHook(hookCall) int { return http.StatusNoContent }

func (r *hookReceiver) flags(more ...string) []string {
	return append([]string{"--webhook-url=" + r.URL, "--webhook-secret=" + hookSecret, "--ttl=10m"}, more...)
}

func (r *hookReceiver) all() []hookCall {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.calls)
}

// accepted returns the ids that were answered with success, each once.
func (r *hookReceiver) accepted() map[string]bool {
	ids := map[string]bool{}
	for _, call := range r.all() {
		if call.status/100 == 2 {
			ids[call.id()] = true
		}
	}
	return ids
}

func (r *hookReceiver) awaitCalls(count int) []hookCall {
	r.t.Helper()
	eventuallyEqual(r.t, count, func() int { return min(count, len(r.all())) })
	return r.all()
}

func (r *hookReceiver) await(kind string) hookCall {
	r.t.Helper()
	find := func() int {
		return slices.IndexFunc(r.all(), func(call hookCall) bool { return call.Get("type").Str == kind })
	}
	eventuallyEqual(r.t, true, func() bool { return find() >= 0 })
	return r.all()[find()]
}

func awaitHookBacklog(s *server, want int64) {
	s.t.Helper()
	eventuallyEqual(s.t, want, func() int64 { return s.admin(http.MethodGet, "/api/status", nil).Get("webhooks.backlog").Int() })
}

func causeJoinEvents(s *server, prefix string, count int) {
	s.t.Helper()
	for i := range count {
		reply := s.request("", http.MethodPost, "/api/players", object{"nickname": fmt.Sprint(prefix, i)})
		require.Less(s.t, reply.Status, 300, reply.Body)
	}
}

func TestWebhooksDescribeEachEventAndAreSigned(t *testing.T) {
	t.Parallel()
	receiver := newHookReceiver(t, acceptHook)
	s := startAlone(t, receiver.flags()...)

	mia := s.join(`<mia> "x"`)
	mia.click(3)
	s.awaitRanking("live", `<mia> "x":3`)
	mia.send("UserInactive")
	s.admin(http.MethodPut, "/api/boards/cup", nil)
	s.admin(http.MethodPost, "/api/boards/cup/scores", `{"playerId":"007","nickname":"42","score":9007199254740991,"metadata":{"lap":2}}`)
	next := s.admin(http.MethodPost, "/api/boards/cup/reset", nil)

	joined := receiver.await("player.joined")
	player := fmt.Sprintf(`"playerId":%q,"nickname":"<mia> \"x\"","loginTime":%s`, mia.ID, joined.Get("timestamp").Raw)
	assert.JSONEq(t, "{"+player+"}", joined.Get("data").Raw)
	assert.JSONEq(t, "{"+player+`,"reason":"inactive","scores":{"live":3}}`, receiver.await("player.left").Get("data").Raw)
	record := receiver.await("record.set").Get("data")
	assert.JSONEq(t, `{"board":"cup","season":1,"playerId":"007","nickname":"42","score":9007199254740991}`, record.Raw)
	assert.Equal(t, "9007199254740991", record.Get("score").Raw)
	ended := receiver.await("season.ended").Get("data")
	assert.Equal(t, `["cup",1,1,1,{"lap":2}]`, ended.Get("[board,season,total,ranks.0.rank,ranks.0.metadata]").Raw)
	assert.Equal(t, []string{"42:9007199254740991"}, rowsOf(ended.Get("ranks")))
	assert.Equal(t, next.Get("startsAt").Str, ended.Get("endsAt").Str)

	verifier, err := standardwebhooks.NewWebhook(hookSecret)
	require.NoError(t, err)
	for _, call := range receiver.all() {
		require.NoError(t, verifier.Verify([]byte(call.Raw), call.request.Header))
		assert.Equal(t, "application/json", call.request.Header.Get("Content-Type"))
	}
	awaitHookBacklog(s, 0)
	assert.Len(t, receiver.accepted(), 4)
}

func TestWebhookSecretThatIsNotBase64IsTheKeyItself(t *testing.T) {
	t.Parallel()
	receiver := newHookReceiver(t, acceptHook)
	causeJoinEvents(startAlone(t, receiver.flags("--webhook-secret=plain words!")...), "p", 1)
	verifier, err := standardwebhooks.NewWebhookRaw([]byte("plain words!"))
	require.NoError(t, err)
	call := receiver.await("player.joined")
	require.NoError(t, verifier.Verify([]byte(call.Raw), call.request.Header))
}

func TestWebhookFlagsAreCheckedWithoutBeingQuoted(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	for _, flag := range []string{"--webhook-url=ftp://a:hunter2@127.0.0.1", "--webhook-url=http://a:hunter2%@127.0.0.1", "--webhook-secret=whsec_hunter2!"} {
		output := m.fails(flag)
		name, _, _ := strings.Cut(flag, "=")
		assert.Contains(t, output, name)
		assert.NotContains(t, output, "hunter2")
	}
}

func TestWebhookRedirectIsAFailureAndTheURLIsNeverLogged(t *testing.T) {
	t.Parallel()
	receiver := newHookReceiver(t, func(hookCall) int { return http.StatusTemporaryRedirect })
	withSecrets := func(host string) string { return "--webhook-url=http://user:hunter2@" + host + "/hook?key=hunter2" }
	redirected := startAlone(t, withSecrets(strings.TrimPrefix(receiver.URL, "http://")), "--ttl=10m")
	unreachable := startAlone(t, withSecrets(redistest.FreeAddr(t)))
	for s, cause := range map[*server]string{redirected: "307", unreachable: "connection refused"} {
		causeJoinEvents(s, "p", 1)
		eventuallyEqual(t, true, func() bool { return strings.Contains(s.logs.String(), cause) })
		assert.NotContains(t, s.logs.String(), "hunter2")
	}
	calls := receiver.awaitCalls(2)
	for _, call := range calls {
		_, password, _ := call.request.BasicAuth()
		assert.Equal(t, []string{"/hook", "hunter2", calls[0].id(), calls[0].Raw}, []string{call.request.URL.Path, password, call.id(), call.Raw})
	}
}

func TestWebhooksAreSharedBetweenServersWithoutRepeats(t *testing.T) {
	t.Parallel()
	receiver, redis := newHookReceiver(t, acceptHook), redistest.Start(t)
	first, second := startServer(t, redis.URL(), receiver.flags()...), startServer(t, redis.URL(), receiver.flags()...)
	causeJoinEvents(first, "a", 60)
	require.NoError(t, first.stop())
	causeJoinEvents(second, "b", 60)
	awaitHookBacklog(second, 0)
	assert.Len(t, receiver.accepted(), 120)
	assert.Len(t, receiver.all(), 120)
	assert.Zero(t, redis.Client().Exists(t.Context(), "pb:{default}:events:players:due").Val())
}

func TestWebhooksThatAreAlwaysRefusedBlockNoOthers(t *testing.T) {
	t.Parallel()
	receiver := newHookReceiver(t, func(call hookCall) int {
		if strings.HasPrefix(call.Get("data.nickname").Str, "bad") {
			return http.StatusInternalServerError
		}
		return http.StatusOK
	})
	s := startAlone(t, receiver.flags()...)
	causeJoinEvents(s, "bad", 3)
	receiver.awaitCalls(9)
	causeJoinEvents(s, "good", 40)
	awaitHookBacklog(s, 3)
	assert.Len(t, receiver.accepted(), 40)
}

func TestWebhookReceiverThatIsDownIsSparedAndLosesNothingOverARestart(t *testing.T) {
	t.Parallel()
	var isUp atomic.Bool
	receiver := newHookReceiver(t, func(hookCall) int {
		if isUp.Load() {
			return http.StatusOK
		}
		return http.StatusServiceUnavailable
	})
	redis := redistest.Start(t)
	s := startServer(t, redis.URL(), receiver.flags()...)
	causeJoinEvents(s, "p", 100)
	awaitHookBacklog(s, 100)
	require.NoError(t, s.stop())
	assert.Less(t, len(receiver.all()), 70)

	s = startServer(t, redis.URL(), receiver.flags()...)
	eventuallyEqual(t, true, func() bool { return strings.Contains(s.logs.String(), "503") })
	isUp.Store(true)
	awaitHookBacklog(s, 0)
	assert.Len(t, receiver.accepted(), 100)
}

func TestWebhookOfAKilledServerIsTakenOverButASlowOneIsNot(t *testing.T) {
	t.Parallel()
	var isKilled atomic.Bool
	takenOver := make(chan struct{})
	receiver := newHookReceiver(t, func(call hookCall) int {
		if call.Get("data.nickname").Str == "slow0" || !isKilled.Load() {
			select {
			case <-takenOver:
			case <-call.request.Context().Done():
			}
		}
		return http.StatusOK
	})
	redis := redistest.Start(t)
	// The slow delivery begins first, so its loan would run out first if it were not renewed.
	slowGame := []string{"--game=slow"}
	slow := startServer(t, redis.URL(), receiver.flags(slowGame...)...)
	startServer(t, redis.URL(), receiver.flags(slowGame...)...)
	doomed := newMachine(t).serve(receiver.flags("--redis-url=" + redis.URL())...)
	causeJoinEvents(slow, "slow", 1)
	receiver.awaitCalls(1)
	causeJoinEvents(doomed.server, "orphan", 1)
	receiver.awaitCalls(2)
	require.Error(t, doomed.signal(syscall.SIGKILL))
	isKilled.Store(true)

	awaitHookBacklog(startServer(t, redis.URL(), receiver.flags()...), 0)
	close(takenOver)
	awaitHookBacklog(slow, 0)
	calls := receiver.all()
	require.Len(t, calls, 3)
	assert.Equal(t, calls[1].id(), calls[2].id())
}

func TestWebhookBacklogDropsOnlyTheOldestPlayerEvents(t *testing.T) {
	t.Parallel()
	receiver, redis := newHookReceiver(t, func(hookCall) int { return http.StatusServiceUnavailable }), redistest.Start(t)
	const stream, backlogCap = "pb:{default}:events:players", 100_000
	for range 10 {
		const fill = "for i = 1, ARGV[1] do redis.call('XADD', KEYS[1], '*', 'type', 'player.joined', 'at', 1) end return 1"
		require.NoError(t, redis.Client().Eval(t.Context(), fill, []string{stream}, backlogCap/10).Err())
	}
	s := startServer(t, redis.URL(), receiver.flags()...)
	s.admin(http.MethodPut, "/api/boards/cup", nil)
	s.admin(http.MethodPost, "/api/boards/cup/scores", object{"playerId": "a", "score": 1})
	receiver.await("record.set")
	causeJoinEvents(s, "p", 5)

	assert.JSONEq(t, `{"enabled":true,"backlog":100001,"dropped":5}`, s.admin(http.MethodGet, "/api/status", nil).Get("webhooks").Raw)
	assert.Equal(t, "p4", redis.Client().XRevRangeN(t.Context(), stream, "+", "-", 1).Val()[0].Values["nickname"])
	eventuallyEqual(t, true, func() bool { return strings.Contains(s.logs.String(), "oldest player events were dropped") })
}
