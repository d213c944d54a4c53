package redistest

import (
	"fmt"
	"math/rand/v2"
	"net"
	"testing"
)

// Below the range that systems give to outgoing connections and to listeners on port 0, so that none
// of those takes the port of a server that is down for the moment.
const firstPort, portCount = 15000, 15000

// FreeAddr reserves a loopback address until the test ends, for a program that cannot listen on port 0
// or must come back on the same port. The reservation is the UDP port of the same number, which tests
// in other processes see too.
func FreeAddr(t testing.TB) string {
	t.Helper()
	for range 100 {
		addr := fmt.Sprintf("127.0.0.1:%d", firstPort+rand.IntN(portCount))
		reservation, err := net.ListenPacket("udp", addr)
		if err != nil {
			continue
		}
		t.Cleanup(func() { _ = reservation.Close() })
		if listener, err := net.Listen("tcp", addr); err == nil {
			_ = listener.Close()
			return addr
		}
	}
	t.Fatal("found no free port on loopback")
	return ""
}

// Port is the port of a host:port address.
func Port(addr string) string {
	_, port, _ := net.SplitHostPort(addr)
	return port
}
