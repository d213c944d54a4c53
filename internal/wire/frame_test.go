package wire

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"pulseboard/internal/refusal"
)

// The faster encoder must spell players' text as the standard one does, or it could end a string or a page's script.
func TestTextIsEncodedAsTheStandardLibraryDoes(t *testing.T) {
	pieces := []string{"mia", `"`, `\`, "</script>", "&", "\n", "\x00", "\x7f", "\u2028", "小明", "👨‍👩‍👧", strings.Repeat("x", 40)}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var text strings.Builder
		for range random.IntN(8) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		metadata, err := json.Marshal(map[string]string{text.String(): text.String()})
		require.NoError(t, err)
		fields := struct {
			Problem
			Metadata json.RawMessage `json:"metadata"`
		}{Problem{Error: &refusal.Error{Message: text.String()}, Board: text.String(), Count: random.Int64N(1 << 53)}, metadata}

		want, err := json.Marshal(fields)
		require.NoError(t, err)
		require.Equal(t, string(want), string(Encode(fields)))
	}
}
