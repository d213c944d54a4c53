package e2e

import (
	"net"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

// Only Linux answers on all of 127.0.0.0/8, which gives the test clients with addresses of their own.
func TestNginxForwardsEachClientsAddress(t *testing.T) {
	t.Parallel()
	const limit = 5
	s := startSite(t, startAlone(t, "--ip-limit=5", "--trusted-proxies=127.0.0.1"), "")
	for _, address := range []string{"127.0.0.2", "127.0.0.3"} {
		s.dialer.NetDial = (&net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(address)}}).Dial
		for range limit {
			_, status := s.dialFrom(s.origin)
			assert.Equal(t, http.StatusSwitchingProtocols, status, address)
		}
		_, status := s.dialFrom(s.origin)
		assert.Equal(t, http.StatusTooManyRequests, status, address)
	}
}
