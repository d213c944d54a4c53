package api

import (
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheClientIsTheLastAddressThatIsNotATrustedProxy(t *testing.T) {
	var proxies Proxies
	require.NoError(t, proxies.UnmarshalText([]byte("loopback, 10.0.0.0/8,::ffff:198.51.100.7")))
	for name, c := range map[string]struct {
		peer    string
		headers []string
		want    string
	}{
		"no header":             {"127.0.0.1", nil, "127.0.0.1"},
		"an untrusted peer":     {"192.0.2.1", []string{"192.0.2.2"}, "192.0.2.1"},
		"two headers":           {"::1", []string{"192.0.2.1", "192.0.2.2, 10.0.0.1"}, "192.0.2.2"},
		"only proxies":          {"127.0.0.1", []string{"10.0.0.2,10.0.0.1"}, "10.0.0.2"},
		"junk hides the rest":   {"127.0.0.1", []string{"192.0.2.1, unknown"}, "127.0.0.1"},
		"a port":                {"127.0.0.1", []string{"192.0.2.1:4711"}, "192.0.2.1"},
		"IPv6 with a port":      {"127.0.0.1", []string{"[2001:db8:1:2:3::4]:4711"}, "2001:db8:1:2::"},
		"IPv6 with a zone":      {"127.0.0.1", []string{"fe80::1%eth0"}, "fe80::"},
		"IPv4 written as IPv6":  {"::ffff:127.0.0.1", []string{"::ffff:192.0.2.1"}, "192.0.2.1"},
		"a proxy named as IPv6": {"198.51.100.7", []string{"192.0.2.1"}, "192.0.2.1"},
	} {
		var headers [][]byte
		for _, header := range c.headers {
			headers = append(headers, []byte(header))
		}
		assert.Equal(t, c.want, limitKey(proxies.client(netip.MustParseAddr(c.peer), headers)).String(), name)
	}
}
