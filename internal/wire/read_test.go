package wire

import (
	"bufio"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReadsOfAnySizeGiveTheBytesInOrder(t *testing.T) {
	seed := rand.NewChaCha8([32]byte{1})
	random := rand.New(seed)
	p := newPair(t)
	for range 200 {
		sent := make([]byte, 1+random.IntN(3*readAheadBytes))
		_, _ = seed.Read(sent) // never fails
		_, err := p.peer.Write(sent)
		require.NoError(t, err)

		var got []byte
		for len(got) < len(sent) {
			into := make([]byte, 1<<random.IntN(14))
			n, err := p.Read(into)
			require.NoError(t, err)
			got = append(got, into[:n]...)
		}
		require.Equal(t, sent, got)
		require.Nil(t, p.borrowed, "a socket that has been read empty holds no buffer")
	}
}

func TestABufferBetweenTheReaderAndTheConnectionIsNoticed(t *testing.T) {
	p := newPair(t)
	assert.True(t, p.IsReadBy(p.Conn))
	assert.False(t, p.IsReadBy(bufio.NewReader(p.Conn)))
}
