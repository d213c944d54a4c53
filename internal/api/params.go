package api

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"github.com/gofiber/fiber/v2"

	"pulseboard/internal/refusal"
	"pulseboard/leaderboard"
	"pulseboard/presence"
)

// intParam reads a whole number from the query string.
func intParam(c *fiber.Ctx, name string, fallback, least, most int64) (int64, error) {
	text := c.Query(name)
	if text == "" {
		return fallback, nil
	}
	number, err := strconv.ParseInt(text, 10, 64)
	if err != nil || number < least || number > most {
		return 0, badMessage("%s must be a whole number from %d to %d", name, least, most)
	}
	return number, nil
}

// boardParams reads the board from the path and the season from the query string.
func boardParams(c *fiber.Ctx) (leaderboard.Query, error) {
	season, err := intParam(c, "season", 0, 1, leaderboard.MaxScore)
	if err != nil {
		err = refusal.New(refusal.NotFound, "the board has no such season: season is an id from its list of seasons")
	}
	return leaderboard.Query{Board: c.Params("board"), Season: season}, err
}

func playerIDParam(c *fiber.Ctx) (string, error) {
	id, err := url.PathUnescape(c.Params("id"))
	if err != nil {
		return "", badMessage("the player id in the path is not percent-encoded")
	}
	return id, presence.CheckID(id)
}

// friendsParam reads players=a,b and, for ids that hold a comma, player=a&player=b. asked is set if either is there.
func friendsParam(c *fiber.Ctx) (ids []string, asked bool, err error) {
	args := c.Context().QueryArgs()
	for _, list := range args.PeekMulti("players") {
		ids = append(ids, strings.FieldsFunc(string(list), func(r rune) bool { return r == ',' })...)
	}
	for _, id := range args.PeekMulti("player") {
		ids = append(ids, string(id))
	}
	if len(ids) > leaderboard.MaxRows {
		return nil, true, badMessage("players lists more than %d ids", leaderboard.MaxRows)
	}
	for _, id := range ids {
		err = cmp.Or(err, presence.CheckID(id))
	}
	return ids, args.Has("players") || args.Has("player"), err
}
