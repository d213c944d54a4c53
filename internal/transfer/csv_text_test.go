package transfer

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTextThatASpreadsheetWouldReinterpretIsMarked(t *testing.T) {
	for _, text := range []string{"=1+1", "+1", "-x", "@SUM(A1)", " =1", "＝1", "007", "1e5", "1/2", "12:30 pm", "50%", "TRUE", "#N/A", "Mar-1", "1 May", "'=1"} {
		assert.Equal(t, "'"+text, toCell(text))
	}
	for _, text := range []string{"", "mia", "'Tis", "Mark", "小明😀", "a=b", "2fast", "r2d2", `{"level":3}`} {
		assert.Equal(t, text, toCell(text))
	}
}

func TestAnyTextComesBackFromItsCell(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"'", "=", "-", " ", "\u00a0", "0", "7", "e", "mar", "true", "é", `"`, "/"}
	for range 20_000 {
		var text strings.Builder
		for range random.IntN(5) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		require.Equal(t, text.String(), fromCell(toCell(text.String())))
	}
}
