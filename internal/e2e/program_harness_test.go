package e2e

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"pulseboard/internal/redistest"
)

// buildProgram builds the real binary once for all tests.
var buildProgram = sync.OnceValues(func() (string, error) {
	binary, err := filepath.Abs("../../build/test/pulseboard")
	if err != nil {
		return "", err
	}
	if output, err := exec.Command("go", "build", "-ldflags", "-X main.version=1.2.3", "-o", binary, "../..").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return binary, nil
})

var runningLine = regexp.MustCompile(`^Pulseboard is running at (\S+)\n$`)

// machine is where the binary runs: an empty home folder, and nothing on PATH but Redis.
type machine struct {
	t   *testing.T
	env []string
	// launcher is a command to put before the binary's.
	launcher []string
}

func newMachine(t *testing.T, env ...string) *machine {
	t.Helper()
	redis, err := exec.LookPath(redistest.Binary())
	require.NoError(t, err)
	return &machine{t: t, env: append(env, "HOME="+t.TempDir(), "PATH="+filepath.Dir(redis), "PULSEBOARD_LISTEN=127.0.0.1:0")}
}

func (m *machine) command(args ...string) *exec.Cmd {
	m.t.Helper()
	binary, err := buildProgram()
	require.NoError(m.t, err)
	ctx, cancel := context.WithTimeout(m.t.Context(), 4*patience)
	m.t.Cleanup(cancel)
	line := append(append(m.launcher, binary), args...)
	cmd := exec.CommandContext(ctx, line[0], line[1:]...)
	cmd.Env = m.env
	return cmd
}

// succeeds runs a command to its end, and returns all that it printed.
func (m *machine) succeeds(args ...string) string {
	m.t.Helper()
	output, err := m.command(args...).CombinedOutput()
	require.NoError(m.t, err, "%s", output)
	return string(output)
}

// fails runs a command that must exit with a status above 0, and returns all that it printed.
func (m *machine) fails(args ...string) string {
	m.t.Helper()
	cmd := m.command(args...)
	output, _ := cmd.CombinedOutput()
	require.Positive(m.t, cmd.ProcessState.ExitCode(), "%s", output)
	return string(output)
}

// keys returns what `pulseboard keys` prints, by variable name.
func (m *machine) keys(args ...string) map[string]string {
	m.t.Helper()
	keys := map[string]string{}
	for line := range strings.FieldsSeq(m.succeeds(append([]string{"keys"}, args...)...)) {
		name, value, _ := strings.Cut(line, "=")
		keys[name] = value
	}
	require.Len(m.t, keys, 3)
	return keys
}

// program is a server in a process of its own. Its stop sends SIGTERM, and fails unless the exit status is 0.
type program struct {
	*server
	pid  int
	wait func() error
}

// serve starts a server with the tests' admin key.
func (m *machine) serve(flags ...string) *program {
	m.t.Helper()
	return m.start(append(flags, "--admin-key="+adminKey)...)
}

// start runs the binary with just these arguments, and waits until it says that it is running.
func (m *machine) start(args ...string) *program {
	m.t.Helper()
	t, cmd, stdout := m.t, m.command(args...), &logBuffer{}
	s := &server{t: t, logs: &logBuffer{}, http: &http.Client{Transport: &http.Transport{}, Timeout: patience}}
	cmd.Stdout, cmd.Stderr = stdout, s.logs
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	require.NoError(t, cmd.Start())
	p := &program{server: s, pid: cmd.Process.Pid, wait: sync.OnceValue(cmd.Wait)}
	s.stop = func() error { return p.signal(syscall.SIGTERM) }
	t.Cleanup(func() {
		s.http.CloseIdleConnections()
		_ = p.wait() // the end of the test has killed it
		if t.Failed() {
			t.Logf("its log:\n%s", s.logs)
		}
	})
	require.Eventually(t, func() bool { return runningLine.MatchString(stdout.String()) }, patience, 10*time.Millisecond)
	s.URL = runningLine.FindStringSubmatch(stdout.String())[1]
	return p
}

// signal goes to the whole process group, as Ctrl-C does, and waits for the exit.
func (p *program) signal(signal syscall.Signal) error {
	require.NoError(p.t, syscall.Kill(-p.pid, signal))
	return p.wait()
}

// shortTempDir is for Unix sockets, whose paths are limited to about 100 bytes.
func shortTempDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("/tmp", "pulseboard-test-")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// certificate is a self-signed one for 127.0.0.1.
type certificate struct {
	certFile, keyFile string
	trusted           *tls.Config
}

// newCertificate writes out the one that httptest carries.
func newCertificate(t *testing.T) certificate {
	t.Helper()
	source := httptest.NewTLSServer(nil)
	defer source.Close()
	key, err := x509.MarshalPKCS8PrivateKey(source.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	write := func(kind string, content []byte) string {
		path := filepath.Join(t.TempDir(), "tls.pem")
		require.NoError(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: content}), 0o600))
		return path
	}
	return certificate{
		certFile: write("CERTIFICATE", source.Certificate().Raw),
		keyFile:  write("PRIVATE KEY", key),
		trusted:  source.Client().Transport.(*http.Transport).TLSClientConfig,
	}
}
