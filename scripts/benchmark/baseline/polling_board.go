package baseline

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	scoresKey  = "scores"  // sorted set: id → score
	playersKey = "players" // hash: id → "lastSeenMs clickTimeMs nickname"
	timeLayout = "2006-01-02T15:04:05.000Z"
	idLength   = 12
)

// pollingBoard is the polling server's data in Redis.
type pollingBoard struct{ redis *redis.Client }

type player struct {
	id, nickname string
	clickTime    time.Time
}

type rankUpdate struct {
	Type  string `json:"type"`
	Board string `json:"board"`
	At    string `json:"at"`
	Total int64  `json:"total"`
	Ranks []row  `json:"ranks"`
}

type row struct {
	Rank          int    `json:"rank"`
	PlayerID      string `json:"playerId"`
	Nickname      string `json:"nickname"`
	Score         int64  `json:"score"`
	ClickTime     string `json:"ClickTime"`
	ClickInterval int    `json:"ClickInterval"`
}

// score makes the design's two round trips.
func (b pollingBoard) score(ctx context.Context, p *player, points float64) error {
	p.clickTime = time.Now()
	if err := b.touch(ctx, p); err != nil {
		return err
	}
	return b.redis.ZIncrBy(ctx, scoresKey, points, p.id).Err()
}

func (b pollingBoard) touch(ctx context.Context, p *player) error {
	details := fmt.Sprintf("%d %d %s", time.Now().UnixMilli(), p.clickTime.UnixMilli(), p.nickname)
	return b.redis.HSet(ctx, playersKey, p.id, details).Err()
}

func (b pollingBoard) remove(ctx context.Context, ids ...string) error {
	_, err := b.redis.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		for _, id := range ids {
			pipe.ZRem(ctx, scoresKey, id)
			pipe.HDel(ctx, playersKey, id)
		}
		return nil
	})
	return err
}

// dropSilent walks over all players, with one command for the lot.
func (b pollingBoard) dropSilent(ctx context.Context, ttl time.Duration) error {
	players, err := b.redis.HGetAll(ctx, playersKey).Result()
	if err != nil {
		return err
	}
	cutoff := time.Now().Add(-ttl)
	var silent []string
	for id, details := range players {
		if lastSeen, _ := cutTime(details); lastSeen.Before(cutoff) {
			silent = append(silent, id)
		}
	}
	return b.remove(ctx, silent...)
}

func (b pollingBoard) read(ctx context.Context, offset, limit int) (rankUpdate, error) {
	pipe := b.redis.Pipeline()
	total := pipe.ZCard(ctx, scoresKey)
	scores := pipe.ZRevRangeWithScores(ctx, scoresKey, int64(offset), int64(offset+limit-1))
	_, err := pipe.Exec(ctx)
	now := time.Now()
	update := rankUpdate{"RankUpdate", "live", now.UTC().Format(timeLayout), total.Val(), []row{}}
	if err != nil || len(scores.Val()) == 0 {
		return update, err
	}

	var ids []string
	for _, score := range scores.Val() {
		ids = append(ids, score.Member.(string))
	}
	players, err := b.redis.HMGet(ctx, playersKey, ids...).Result()
	for i, stored := range players {
		details, present := stored.(string)
		if !present {
			continue // The player left between the two reads.
		}
		_, details = cutTime(details)
		clickTime, nickname := cutTime(details)
		update.Ranks = append(update.Ranks, row{
			offset + i + 1, ids[i], nickname, int64(scores.Val()[i].Score),
			clickTime.UTC().Format(timeLayout), int(now.Sub(clickTime).Seconds()),
		})
	}
	return update, err
}

func cutTime(details string) (first time.Time, rest string) {
	field, rest, _ := strings.Cut(details, " ")
	ms, _ := strconv.ParseInt(field, 10, 64)
	return time.UnixMilli(ms), rest
}
