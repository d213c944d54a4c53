package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/alecthomas/kong"
	"github.com/golang-jwt/jwt/v5"
	"github.com/redis/go-redis/v9/logging"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"go.uber.org/goleak"

	"pulseboard/internal/app"
	"pulseboard/internal/redistest"
)

const (
	adminKey    = "admin-key-of-the-tests"
	tokenSecret = "token-secret-of-the-tests"
	// patience only bounds a failing test. A passing one waits for its condition and no longer.
	patience = 30 * time.Second
)

// object is a JSON object to send.
type object = map[string]any

func TestMain(m *testing.M) {
	logging.Disable()
	goleak.VerifyTestMain(m,
		// fasthttp's own housekeeping, which outlives a server by a few seconds or for good.
		goleak.IgnoreAnyFunction("github.com/valyala/fasthttp.updateServerDate.func1"),
		goleak.IgnoreAnyFunction("github.com/valyala/fasthttp.(*workerPool).Start.func2"),
		goleak.IgnoreAnyFunction("github.com/valyala/fasthttp/stackless.funcWorker"),
	)
}

// server is one Pulseboard in this process.
type server struct {
	t    *testing.T
	URL  string
	logs *logBuffer
	http *http.Client
	// stop shuts down as SIGTERM does. It also runs when the test ends.
	stop func() error
}

// startAlone starts a server on a Redis of its own.
func startAlone(t *testing.T, flags ...string) *server {
	t.Helper()
	return startServer(t, redistest.Start(t).URL(), flags...)
}

// startServer takes the flags of `pulseboard serve`. The admin key and the token secret are the constants above.
func startServer(t *testing.T, redisURL string, flags ...string) *server {
	t.Helper()
	return startTuned(t, redisURL, func(*app.Config) {}, flags...)
}

// startTuned can also change the settings that have no flag.
func startTuned(t *testing.T, redisURL string, tune func(*app.Config), flags ...string) *server {
	t.Helper()
	var line struct {
		app.Config
		Game string `default:"default"`
	}
	defaults := []string{"--listen=127.0.0.1:0", "--admin-key=" + adminKey, "--token-secret=" + tokenSecret}
	_, err := kong.Must(&line).Parse(append(defaults, flags...))
	require.NoError(t, err)
	tune(&line.Config)

	s := &server{t: t, logs: &logBuffer{}, http: &http.Client{Transport: &http.Transport{}, Timeout: patience}}
	log := slog.New(slog.NewTextHandler(s.logs, nil))
	running, err := app.Start(context.Background(), line.Config, app.Environment{RedisURL: redisURL, Game: line.Game, Build: "test", Log: log})
	require.NoError(t, err)
	s.URL = running.URL
	s.stop = sync.OnceValue(func() error {
		s.http.CloseIdleConnections()
		return running.Stop()
	})
	t.Cleanup(func() {
		if err := s.stop(); err != nil || t.Failed() {
			t.Logf("stopped with %v; its log:\n%s", err, s.logs)
		}
	})
	return s
}

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *logBuffer) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(line)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

// response is an HTTP reply, with its body parsed.
type response struct {
	gjson.Result
	Status int
	Header http.Header
	Body   string
}

// request sends body as it is if it is a string, or else as JSON. headers are names and values in turn.
func (s *server) request(credential, method, path string, body any, headers ...string) response {
	s.t.Helper()
	var content io.Reader
	if body != nil {
		content = strings.NewReader(asJSON(s.t, body))
	}
	request, err := http.NewRequest(method, s.URL+path, content)
	require.NoError(s.t, err)
	if credential != "" {
		request.Header.Set("Authorization", "Bearer "+credential)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Add(headers[i], headers[i+1])
	}
	reply, err := s.http.Do(request)
	require.NoError(s.t, err)
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	require.NoError(s.t, err)
	return response{gjson.ParseBytes(text), reply.StatusCode, reply.Header, string(text)}
}

// get reads without credentials.
func (s *server) get(path string) response {
	s.t.Helper()
	return s.request("", http.MethodGet, path, nil)
}

// admin sends a request with the admin key, which must succeed.
func (s *server) admin(method, path string, body any) response {
	s.t.Helper()
	reply := s.request(adminKey, method, path, body)
	require.Less(s.t, reply.Status, 300, "%s %s: %s", method, path, reply.Body)
	return reply
}

// ranking returns a board's first 1,000 rows as "nickname:score".
func (s *server) ranking(board string) []string {
	s.t.Helper()
	return rowsOf(s.admin(http.MethodGet, "/api/boards/"+board+"?limit=1000", nil).Get("ranks"))
}

// awaitRanking waits until a board is exactly these "nickname:score" rows. Redis may be away meanwhile.
func (s *server) awaitRanking(board string, want ...string) {
	s.t.Helper()
	eventuallyEqual(s.t, strings.Join(want, " "), func() string {
		reply := s.request(adminKey, http.MethodGet, "/api/boards/"+board+"?limit=1000", nil)
		if reply.Status != http.StatusOK {
			return reply.Body
		}
		return strings.Join(rowsOf(reply.Get("ranks")), " ")
	})
}

func rowsOf(ranks gjson.Result) []string {
	rows := []string{}
	for _, row := range ranks.Array() {
		rows = append(rows, row.Get("nickname").Str+":"+row.Get("score").Raw)
	}
	return rows
}

// eventuallyEqual asks on the test's own goroutine, so that get may use require.
func eventuallyEqual[T comparable](t *testing.T, want T, get func() T) {
	t.Helper()
	poll := time.NewTicker(10 * time.Millisecond)
	defer poll.Stop()
	deadline := time.Now().Add(patience)
	got := get()
	for ; got != want && time.Now().Before(deadline); got = get() {
		<-poll.C
	}
	require.Equal(t, want, got)
}

// signToken makes a token as a game's backend would.
func signToken(t *testing.T, id, name string) string {
	t.Helper()
	claims := jwt.MapClaims{"sub": id, "name": name, "exp": time.Now().Add(time.Hour).Unix()}
	signed, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(tokenSecret))
	require.NoError(t, err)
	return signed
}

func asJSON(t *testing.T, value any) string {
	t.Helper()
	if text, ok := value.(string); ok {
		return text
	}
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}
