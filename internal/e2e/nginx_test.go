package e2e

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fasthttp/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pulseboard/internal/api"
	"pulseboard/internal/app"
	"pulseboard/internal/redistest"
)

// site is a server as seen through real nginx, running the shipped site file.
type site struct {
	*server
	origin string
	dialer websocket.Dialer
}

// startSite edits the file as an operator would: addresses, certificate, the prefix, and then any old and new text.
func startSite(t *testing.T, backend *server, prefix string, edits ...string) *site {
	t.Helper()
	cert, addr, dir := newCertificate(t), redistest.FreeAddr(t), t.TempDir()
	conf := readProjectFile(t, "scripts/deploy/nginx.conf")
	edits = append(edits,
		"127.0.0.1:8080", strings.TrimPrefix(backend.URL, "http://"),
		"listen 80;", "listen "+redistest.FreeAddr(t)+";",
		"listen 443", "listen "+addr,
		"listen [::]", "# listen [::]",
		"/etc/letsencrypt/live/example.com/fullchain.pem", cert.certFile,
		"/etc/letsencrypt/live/example.com/privkey.pem", cert.keyFile,
		"~^/(", "~^"+prefix+"/(",
		"location / ", "location "+prefix+"/ ")
	for i := 0; i < len(edits); i += 2 {
		require.Contains(t, conf, edits[i])
		conf = strings.ReplaceAll(conf, edits[i], edits[i+1])
	}
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		conf += kind + "_temp_path temp;\n"
	}
	// One process, which is then the test's user and ends with one signal.
	conf = fmt.Sprintf("daemon off; master_process off; pid nginx.pid; error_log stderr; events {}\nhttp { access_log off;\n%s}", conf)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "nginx.conf"), []byte(conf), 0o600))

	nginx := exec.Command("nginx", "-e", "stderr", "-p", dir, "-c", "nginx.conf")
	nginx.Stderr = t.Output()
	require.NoError(t, nginx.Start(), "the tests need nginx: scripts/test installs it")
	transport := &http.Transport{TLSClientConfig: cert.trusted}
	t.Cleanup(func() {
		transport.CloseIdleConnections()
		assert.NoError(t, nginx.Process.Signal(syscall.SIGTERM))
		assert.NoError(t, nginx.Wait())
	})
	eventuallyEqual(t, true, func() bool {
		conn, err := net.Dial("tcp", addr)
		return err == nil && conn.Close() == nil
	})
	return &site{
		server: &server{t: t, URL: "https://" + addr + prefix, http: &http.Client{Transport: transport, Timeout: patience}},
		origin: "https://" + addr,
		dialer: websocket.Dialer{TLSClientConfig: cert.trusted},
	}
}

// dialFrom opens a socket as a page of that origin does. The client is nil unless the status is 101.
func (s *site) dialFrom(origin string) (*client, int) {
	s.t.Helper()
	conn, reply, err := s.dialer.Dial(s.socketURL(), http.Header{"Origin": {origin}})
	require.NotNil(s.t, reply, "%v", err)
	require.NoError(s.t, reply.Body.Close())
	if err != nil {
		return nil, reply.StatusCode
	}
	return newClient(s.t, conn), reply.StatusCode
}

func TestNginxServesTheGame(t *testing.T) {
	t.Parallel()
	for name, prefix := range map[string]string{"at the root": "", "under a prefix": "/game"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := startSite(t, startAlone(t), prefix)
			for _, page := range []string{"", "/runner", "/boards", "/admin"} {
				links := regexp.MustCompile(`(?:src|href)="([^"]+\.(?:js|css))"`).FindAllStringSubmatch(s.get(page).Body, -1)
				require.NotEmpty(t, links, page)
				for _, link := range links {
					require.Regexp(t, `^\./`, link[1], "an absolute link would leave the prefix")
					assert.Equal(t, http.StatusOK, s.get(link[1][1:]).Status, link[1])
				}
			}

			mia, status := s.dialFrom(s.origin)
			require.Equal(t, http.StatusSwitchingProtocols, status)
			mia.joinWith(object{"nickname": "mia"})
			mia.click(2)
			mia.awaitRanks("live", "mia:2")
			_, status = s.dialFrom("https://elsewhere.example")
			assert.Equal(t, http.StatusForbidden, status)

			s.admin(http.MethodPut, "/api/boards/cup", object{"operator": "best"})
			s.admin(http.MethodPost, "/api/boards/cup/scores", object{"playerId": "a/b c", "nickname": "zed", "score": 5})
			assert.Equal(t, "zed", s.get("/api/boards/cup/players/a%2Fb%20c?around=1").Get("around.0.nickname").Str)
		})
	}
}

func TestNginxKeepsAQuietSocket(t *testing.T) {
	t.Parallel()
	// Both clocks run thirty times as fast, so this is three minutes of watching.
	const speedUp = 30
	backend := startTuned(t, redistest.Start(t).URL(), func(config *app.Config) {
		config.Timeouts = api.DefaultTimeouts()
		config.Timeouts.KeepAlive /= speedUp
	})
	s := startSite(t, backend, "", "_timeout 90s", fmt.Sprintf("_timeout %ds", 90/speedUp))
	watcher, status := s.dialFrom(s.origin)
	require.Equal(t, http.StatusSwitchingProtocols, status)
	select {
	case <-watcher.closed:
		t.Fatal("the quiet socket was cut:", watcher.closeErr)
	case <-time.After(3 * time.Minute / speedUp):
	}
	backend.join("mia")
	watcher.awaitRanks("live", "mia:0")
}
