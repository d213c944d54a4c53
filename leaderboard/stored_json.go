package leaderboard

import (
	"encoding/json"

	"pulseboard/internal/store"
)

// encode is for this package's own types, which always marshal.
func encode(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func decodeAll[T any](texts store.Reply) ([]T, error) {
	values := make([]T, len(texts))
	for i := range texts {
		if err := json.Unmarshal([]byte(texts.Text(i)), &values[i]); err != nil {
			return nil, err
		}
	}
	return values, nil
}
