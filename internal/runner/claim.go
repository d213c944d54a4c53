package runner

import (
	"errors"
	"fmt"
	"time"

	"github.com/tidwall/gjson"
)

const maxSafeInteger = 1<<53 - 1

// Claim is what a client says that it achieved.
type Claim struct {
	ElapsedMs int64   `json:"elapsedMs"`
	Items     []int64 `json:"items"`
	Score     int64   `json:"score"`
}

// ParseClaim reads a GameEnd message. Its error is a reason that the client can be given.
func ParseClaim(message []byte) (Claim, error) {
	if !gjson.ValidBytes(message) {
		return Claim{}, errors.New("the message is not valid JSON")
	}
	fields := newDocument(gjson.ParseBytes(message))
	claim := Claim{
		ElapsedMs: fields.get("elapsedMs").integer(0, maxSafeInteger),
		Items:     []int64{},
		Score:     fields.get("score").integer(0, maxSafeInteger),
	}
	for _, id := range fields.get("items").list(0, maxItems) {
		claim.Items = append(claim.Items, id.integer(0, maxSafeInteger))
	}
	return claim, fields.err()
}

// Verify returns the score that the rules give for a claim from ParseClaim, made when passed had gone by
// since the run began. Its error is a reason that the client can be given.
func (r Rules) Verify(seed uint64, claim Claim, passed time.Duration) (int64, error) {
	if claim.ElapsedMs > r.MaxMs {
		return 0, fmt.Errorf("elapsedMs is %d, but the longest run is %d ms", claim.ElapsedMs, r.MaxMs)
	}
	// Lag and pauses only add to passed. What remains is a clock that runs fast, and rounding.
	if passedMs := passed.Milliseconds(); claim.ElapsedMs > passedMs+passedMs/1000+1 {
		return 0, fmt.Errorf("elapsedMs is %d, but only %d ms have passed", claim.ElapsedMs, passedMs)
	}
	course := r.Course(seed)
	if err := course.checkItems(claim); err != nil {
		return 0, err
	}
	score := course.score(claim.ElapsedMs, claim.Items)
	if claim.Score < score-r.Tolerance || claim.Score > score+r.Tolerance {
		return 0, fmt.Errorf("score is %d, but the rules give %d", claim.Score, score)
	}
	return score, nil
}

func (c Course) checkItems(claim Claim) error {
	listed := make([]bool, len(c.Items))
	for _, id := range claim.Items {
		switch i := id - 1; {
		case i < 0 || i >= int64(len(c.Items)):
			return fmt.Errorf("item %d was not scheduled in this run", id)
		case c.Items[i].AtMs > claim.ElapsedMs:
			return fmt.Errorf("item %d had not appeared: it comes at %d ms, and the run ended at %d ms", id, c.Items[i].AtMs, claim.ElapsedMs)
		case listed[i]:
			return fmt.Errorf("item %d is listed twice", id)
		default:
			listed[i] = true
		}
	}
	return nil
}
