package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pulseboard/internal/redistest"
)

// Only on Linux can a test add to the trusted certificates, through SSL_CERT_FILE.
func TestProgramSharesARedisOverTLSWithAPasswordOnDB3(t *testing.T) {
	t.Parallel()
	cert, tlsAddr := newCertificate(t), redistest.FreeAddr(t)
	redis := redistest.Start(t, "--requirepass", "p@ss/word", "--notify-keyspace-events", "Kl",
		"--tls-port", redistest.Port(tlsAddr), "--tls-cert-file", cert.certFile, "--tls-key-file", cert.keyFile, "--tls-auth-clients", "no")
	db3 := redis.Client().Conn()
	defer db3.Close()
	require.NoError(t, db3.Select(t.Context(), 3).Err())
	require.NoError(t, db3.Set(t.Context(), "theirs", "untouched", 0).Err())
	url := "PULSEBOARD_REDIS_URL=rediss://:p%40ss%2Fword@" + tlsAddr + "/3"
	assert.Contains(t, newMachine(t, url).fails("keys"), "certificate")

	s := newMachine(t, url, "SSL_CERT_FILE="+cert.certFile).serve("--ttl=1s")
	requireNotificationsWork(t, s.server, s.server)

	flags := db3.ConfigGet(t.Context(), "notify-keyspace-events").Val()["notify-keyspace-events"]
	assert.ElementsMatch(t, []string{"K", "l", "E", "x"}, strings.Split(flags, ""))
	assert.Equal(t, "untouched", db3.Get(t.Context(), "theirs").Val())
	for _, key := range db3.Keys(t.Context(), "*").Val() {
		assert.Regexp(t, `^(theirs$|pb:\{default\}:)`, key)
	}
	assert.Zero(t, redis.Client().DBSize(t.Context()).Val(), "db 0 is not this server's")
}
