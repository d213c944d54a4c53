package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAPlayersIdempotencyKeysAreFewAndSmall(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	s := st.serve()
	s.admin(http.MethodPut, "/api/boards/coins", object{"operator": "sum", "source": "players"})
	token, metadata := signToken(t, "mia", "mia"), strings.Repeat("x", 1000)
	submit := func(key int) response {
		return s.request(token, http.MethodPost, "/api/boards/coins/scores", object{"score": 1, "metadata": metadata}, "Idempotency-Key", fmt.Sprint(key))
	}
	for key := 1; key <= 120; key++ {
		require.Equal(t, http.StatusOK, submit(key).Status)
	}

	stored := st.contents("*submitted:*")
	assert.Len(t, stored, 100)
	for _, answer := range stored {
		assert.NotContains(t, answer, metadata)
	}
	repeat := submit(21)
	assert.EqualValues(t, 21, repeat.Get("score").Int())
	assert.Equal(t, metadata, repeat.Get("metadata").Str)
	assert.Equal(t, []string{"mia:120"}, s.ranking("coins"))
}

func TestOnlyAPlayersLatestConnectionsAreRemembered(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	s := st.serve("--ttl=5m")
	mia := s.join("mia")
	for range 40 {
		s.resume(mia.Token)
	}
	assert.Len(t, strings.Fields(st.do("GET", "pb:{default}:ttl:"+mia.ID).(string)), 32)
}

func TestAnImpossibleBoardOrNicknameIsRefusedBriefly(t *testing.T) {
	t.Parallel()
	mia := startAlone(t).join("mia")
	mia.send("Subscribe", object{"board": strings.Repeat("x", 16000)})
	assert.Less(t, len(mia.awaitError("not_found").Raw), 300)
	mia.send("UserClick", object{"nickname": strings.Repeat("\ufdfa", 5000)})
	mia.awaitError("forbidden")
}
