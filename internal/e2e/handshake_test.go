package e2e

import (
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// The HTTP server reads such frames into a buffer that it lends to other requests once the handler has returned.
func TestFramesSentWithTheHandshakeStayWithTheirSocket(t *testing.T) {
	t.Parallel()
	s := startAlone(t)
	frame := func(text string) string { return string([]byte{0x81, 0x80 | byte(len(text)), 0, 0, 0, 0}) + text }
	send := func(conn net.Conn, data string) {
		_, err := conn.Write([]byte(data))
		require.NoError(t, err)
	}

	var conns []net.Conn
	var rows []string
	for i := range 8 {
		conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
		require.NoError(t, err)
		defer conn.Close()
		send(conn, "GET /ws HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"+
			"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: cHVsc2Vib2FyZC10ZXN0cw==\r\n\r\n"+
			frame(fmt.Sprintf(`{"type":"NewUser","nickname":"p%d"}`, i))+frame(`{"type":"UserClick"}`))
		conns, rows = append(conns, conn), append(rows, fmt.Sprintf("p%d:1", i))
		s.awaitRanking("live", rows...)
	}
	for i, conn := range conns {
		send(conn, frame(`{"type":"UserClick"}`))
		rows[i] = fmt.Sprintf("p%d:2", i)
		s.awaitRanking("live", rows...)
	}
}
