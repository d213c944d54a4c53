package wire

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const patience = 30 * time.Second

// pair is an upgraded connection and its peer.
type pair struct {
	*Conn
	peer     net.Conn
	releases atomic.Int64
}

func newPair(t *testing.T) *pair {
	t.Helper()
	p := &pair{}
	listener, err := Listen("127.0.0.1:0", patience, func(netip.Addr) (func(), bool) { return func() { p.releases.Add(1) }, true })
	require.NoError(t, err)
	defer listener.Close()
	p.peer, err = net.Dial("tcp", listener.Addr().String())
	require.NoError(t, err)
	require.NoError(t, p.peer.SetDeadline(time.Now().Add(patience)))
	accepted, err := listener.Accept()
	require.NoError(t, err)
	p.Conn = accepted.(*Conn)
	p.Upgrade(patience)
	t.Cleanup(func() { _, _ = p.Close(), p.peer.Close() })
	return p
}

// fallBehind offers until the peer's buffers are full, and returns what was taken.
func (p *pair) fallBehind() (taken []byte) {
	for chunk := bytes.Repeat([]byte("state "), 10000); p.Offer(chunk); {
		taken = append(taken, chunk...)
	}
	return taken
}

func (p *pair) receive(t *testing.T, size int) []byte {
	t.Helper()
	received := make([]byte, size)
	_, err := io.ReadFull(p.peer, received)
	require.NoError(t, err)
	return received
}

func TestFramesUseTheShortestLength(t *testing.T) {
	for size, header := range map[int][]byte{
		0:     {0x81, 0},
		125:   {0x81, 125},
		126:   {0x81, 126, 0, 126},
		65535: {0x81, 126, 255, 255},
		65536: {0x81, 127, 0, 0, 0, 0, 0, 1, 0, 0},
	} {
		payload := make([]byte, size)
		assert.True(t, bytes.Equal(append(header, payload...), frame(opText, payload)), size)
	}
}

func TestAMessagePutsTypeAndIDBesideTheFields(t *testing.T) {
	assert.JSONEq(t, `{"type":"Ping"}`, string(Message("Ping", "", struct{}{})[2:]))
	assert.JSONEq(t, `{"type":"Ping","id":7}`, string(Message("Ping", "7", struct{}{})[2:]))
	assert.JSONEq(t, `{"type":"Time","id":"a","at":1}`, string(Message("Time", `"a"`, map[string]int{"at": 1})[2:]))
}

func TestWhatIsSentToAPeerThatIsBehindArrivesWholeAndInOrder(t *testing.T) {
	p := newPair(t)
	taken := p.fallBehind()
	const senders, each, lineBytes = 4, 500, len("0 000\n")
	var sending sync.WaitGroup
	for sender := range senders {
		sending.Go(func() {
			for i := range each {
				p.Send(fmt.Appendf(nil, "%d %03d\n", sender, i))
			}
		})
	}

	require.True(t, bytes.Equal(taken, p.receive(t, len(taken))))
	var next [senders]int
	for line := range strings.Lines(string(p.receive(t, senders*each*lineBytes))) {
		sender := line[0] - '0'
		require.Equal(t, fmt.Sprintf("%d %03d\n", sender, next[sender]), line)
		next[sender]++
	}
	sending.Wait()
	assert.Eventually(t, func() bool { return p.Offer([]byte("caught up")) }, patience, time.Millisecond)
}

func TestABacklogPastItsBoundClosesTheConnectionOnce(t *testing.T) {
	p := newPair(t)
	for range 1000 {
		p.Send(make([]byte, 16<<10))
	}
	assert.EqualValues(t, 1, p.releases.Load())
	require.NoError(t, p.Close())
	assert.EqualValues(t, 1, p.releases.Load())
}

func TestTheFirstCloseFrameIsTheLastThingSent(t *testing.T) {
	p := newPair(t)
	p.CloseWith(CloseBanned, "no")
	p.CloseWith(CloseGoingAway, "bye")
	p.Send([]byte("late"))
	assert.Equal(t, CloseBanned, p.CloseCode())
	require.NoError(t, p.Close())

	received, err := io.ReadAll(p.peer)
	require.NoError(t, err)
	assert.Equal(t, []byte{0x88, 4, 4003 >> 8, 4003 & 255, 'n', 'o'}, received)
}
