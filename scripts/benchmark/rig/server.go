package rig

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/tidwall/gjson"

	"pulseboard/benchmark/load"
	"pulseboard/benchmark/trial"
)

// The credentials of servers that live for one trial, on loopback.
const (
	AdminKey    = "the-admin-key-of-a-throwaway-benchmark-server"
	tokenSecret = "the-token-secret-of-a-throwaway-benchmark-server"
)

// TTL is Pulseboard's default, which the polling baseline keeps too.
const TTL = 20 * time.Second

// Server is Pulseboard or one of its baselines.
type Server struct {
	*Process
	Address string
	Redis   *Redis // nil for centrifuge
	// ClickBoards are the boards that every click must reach.
	ClickBoards []string
}

// Starter starts a server on a Redis of its own.
type Starter func(*trial.T) *Server

// Pulseboard starts the product with its defaults.
func Pulseboard(t *trial.T) *Server { return StartRedis(t).Pulseboard() }

// Pulseboard starts the binary that BENCH_BINARY names on this Redis, with only its rate limits lifted.
func (r *Redis) Pulseboard(flags ...string) *Server {
	// Clicks reach the daily board too, but it may start a new season during a run.
	s := &Server{Address: freeAddress(r.t), Redis: r, ClickBoards: []string{"live", "alltime"}}
	return s.launch(r.t, slices.Concat(r.launcher, []string{
		binary(), "serve", "--listen", s.Address, "--redis-url", r.URL(),
		"--admin-key", AdminKey, "--token-secret", tokenSecret, "--click-rate", "0", "--ip-limit", "0",
	}, flags))
}

// Command runs one of the binary's other commands on this Redis, and returns how long it took.
func (r *Redis) Command(args ...string) time.Duration {
	start := time.Now()
	output, err := exec.CommandContext(r.t, binary(), append(args, "--redis-url", r.URL())...).CombinedOutput()
	r.t.Require(err == nil, "pulseboard %s: %v: %s", args[0], err, output)
	return time.Since(start)
}

func binary() string { return os.Getenv("BENCH_BINARY") }

// Polling starts the polling baseline.
func Polling(t *trial.T) *Server {
	s := &Server{Address: freeAddress(t), Redis: StartRedis(t), ClickBoards: []string{"live"}}
	return s.launch(t, []string{os.Args[0], "polling", s.Address, s.Redis.Address})
}

// Centrifuge starts the broadcast baseline.
func Centrifuge(t *trial.T) *Server {
	s := &Server{Address: freeAddress(t)}
	return s.launch(t, []string{os.Args[0], "centrifuge", s.Address})
}

func (s *Server) launch(t *trial.T, command []string) *Server {
	s.Process = newProcess(t, command)
	s.Start()
	return s
}

// Start starts the process and waits until it is ready.
func (s *Server) Start() { s.start(s.Ready) }

// Ready reports whether /readyz passes.
func (s *Server) Ready() bool {
	if !accepts(s.t, s.Address) {
		return false
	}
	client := load.Connect(s.t, s.Address)
	defer client.Close()
	return client.Status(load.Request("GET", "/readyz", "", "")) == http.StatusOK
}

// SocketURL is where sockets connect.
func (s *Server) SocketURL() string { return "ws://" + s.Address + "/ws" }

// Call makes one request as the admin, which must succeed.
func (s *Server) Call(method, path, body string) gjson.Result {
	client := load.Connect(s.t, s.Address)
	defer client.Close()
	return gjson.ParseBytes(client.Do(load.Request(method, path, AdminKey, body)))
}

// Get reads a formatted path as the admin.
func (s *Server) Get(format string, args ...any) gjson.Result {
	return s.Call("GET", fmt.Sprintf(format, args...), "")
}

// Scores reads a whole board, by player id. Rows that move between pages meanwhile can be missed.
func (s *Server) Scores(board string) map[string]int {
	const pageSize = 1000
	scores := map[string]int{}
	for offset, total := 0, 1; offset < total; offset += pageSize {
		page := s.Get("/api/boards/%s?limit=%d&offset=%d", board, pageSize, offset)
		total = int(page.Get("total").Int())
		for _, row := range page.Get("ranks").Array() {
			scores[row.Get("playerId").String()] = int(row.Get("score").Int())
		}
	}
	return scores
}

// Cost runs work, and returns the CPU time of the server plus its Redis, and the time that passed.
func (s *Server) Cost(work func()) (cpu, elapsed time.Duration) {
	total := func() time.Duration {
		if s.Redis == nil {
			return s.CPU()
		}
		return s.CPU() + s.Redis.CPU()
	}
	before, start := total(), time.Now()
	work()
	return total() - before, time.Since(start)
}

// Token signs a player's token, as a game's backend would.
func Token(t *trial.T, playerID string) string {
	claims := jwt.MapClaims{"sub": playerID, "name": playerID, "exp": time.Now().Add(time.Hour).Unix()}
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(tokenSecret))
	t.Check(err)
	return token
}
