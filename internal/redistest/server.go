// Package redistest starts real Redis servers for tests, on the shipped redis.conf and on loopback, and
// breaks them on demand. PULSEBOARD_TEST_REDIS names the binary; the default is redis-server.
package redistest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
)

const (
	confName     = "redis.conf"
	patience     = 60 * time.Second
	pollInterval = 10 * time.Millisecond
)

// Server is one Redis process. It is killed when its test ends.
type Server struct {
	Addr string // host:port, the same after a restart
	Dir  string // where it keeps its data

	t    testing.TB
	args []string

	mu     sync.Mutex
	cmd    *exec.Cmd
	exited chan struct{}
}

// Start runs Redis with extra settings, such as "--requirepass", "secret", and waits until it answers.
func Start(t testing.TB, extraArgs ...string) *Server {
	t.Helper()
	_, thisFile, _, _ := runtime.Caller(0)
	conf, err := os.ReadFile(filepath.Join(filepath.Dir(thisFile), "..", "..", "redis.conf"))
	require.NoError(t, err)
	return start(t, conf, extraArgs)
}

func start(t testing.TB, conf []byte, args []string) *Server {
	t.Helper()
	s := &Server{Addr: FreeAddr(t), Dir: t.TempDir(), t: t, args: args}
	// Each server gets a copy, because a failover rewrites the file.
	require.NoError(t, os.WriteFile(filepath.Join(s.Dir, confName), conf, 0o600))
	t.Cleanup(s.Kill)
	s.Restart()
	return s
}

// Binary is the Redis or Valkey server under test.
func Binary() string {
	return cmp.Or(os.Getenv("PULSEBOARD_TEST_REDIS"), "redis-server")
}

// URL is the server's address as --redis-url takes it.
func (s *Server) URL() string { return "redis://" + s.Addr }

// Client returns a new client for db 0, with the --requirepass password if Start was given one.
// It is closed when the test ends.
func (s *Server) Client() *redis.Client {
	options := &redis.Options{Addr: s.Addr, ReadTimeout: patience}
	if i := slices.Index(s.args, "--requirepass"); i >= 0 {
		options.Password = s.args[i+1]
	}
	client := redis.NewClient(options)
	s.t.Cleanup(func() { _ = client.Close() })
	return client
}

// Kill ends the server as kill -9 does, and waits until it is gone.
func (s *Server) Kill() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cmd != nil {
		_ = syscall.Kill(-s.cmd.Process.Pid, syscall.SIGKILL) // the group, for Redis's forks
		<-s.exited
		s.cmd = nil
	}
}

// Restart kills the server if it runs, and starts it on the same port and data. It keeps the settings
// given to Start; extraArgs override them for this run.
func (s *Server) Restart(extraArgs ...string) {
	s.t.Helper()
	s.Kill()
	s.mu.Lock()
	defer s.mu.Unlock()

	logPath := filepath.Join(s.Dir, "redis.log")
	log, err := os.Create(logPath)
	require.NoError(s.t, err)
	defer log.Close()
	place := []string{"--bind", "127.0.0.1", "--port", Port(s.Addr), "--dir", s.Dir}
	cmd := exec.Command(Binary(), slices.Concat([]string{filepath.Join(s.Dir, confName)}, place, s.args, extraArgs)...)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = childAttributes()
	require.NoError(s.t, cmd.Start(), "the tests need Redis: scripts/test installs it")
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	s.cmd, s.exited = cmd, exited

	if err := s.awaitReady(); err != nil {
		output, _ := os.ReadFile(logPath)
		s.t.Fatalf("Redis did not start: %v\n%s", err, output)
	}
}

// Freeze stops the process without closing its connections, as a hung machine would.
func (s *Server) Freeze() { s.signal(syscall.SIGSTOP) }

// Thaw lets a frozen server go on.
func (s *Server) Thaw() { s.signal(syscall.SIGCONT) }

func (s *Server) signal(signal syscall.Signal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	require.NotNil(s.t, s.cmd, "Redis is not running")
	require.NoError(s.t, s.cmd.Process.Signal(signal))
}

func (s *Server) awaitReady() error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	for !answers(s.Addr) {
		select {
		case <-ctx.Done():
			return fmt.Errorf("no answer on %s", s.Addr)
		case <-s.exited:
			return errors.New("it exited")
		case <-time.After(pollInterval):
		}
	}
	return nil
}

// answers accepts any reply but LOADING, since a server with a password refuses the PING.
func answers(addr string) bool {
	conn, err := net.DialTimeout("tcp", addr, time.Second)
	if err != nil {
		return false
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(time.Second))
	_, _ = conn.Write([]byte("PING\r\n"))
	reply := make([]byte, 64)
	n, err := conn.Read(reply)
	return err == nil && !strings.HasPrefix(string(reply[:n]), "-LOADING")
}
