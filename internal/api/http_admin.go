package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"pulseboard/internal/store"
	"pulseboard/leaderboard"
)

const defaultSearchRows = 100

func (s *Server) putBoard(c *fiber.Ctx) error {
	body := c.BodyRaw()
	if len(bytes.TrimSpace(body)) == 0 {
		body = []byte("{}")
	}
	request, err := parseMessage(body)
	if err != nil {
		return err
	}
	board, created, err := s.Game.Define(c.UserContext(), c.Params("board"), request.changeSettings)
	if created {
		c.Status(fiber.StatusCreated)
	}
	return respond(c, board, err)
}

// changeSettings sets the fields that the message has. A definition read from the API may be sent back as it is,
// but any other field is refused: a misspelt one would quietly make a board that ranks the wrong way.
func (m message) changeSettings(settings *leaderboard.Settings) error {
	if m.field("source").Str == "clicks" {
		settings.Operator = "sum"
	}
	if reset := m.field("reset"); reset.Exists() && reset.Value() == nil {
		settings.Reset = ""
	}
	board := leaderboard.Board{Settings: *settings}
	decoder := json.NewDecoder(strings.NewReader(string(m)))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&board)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		wanted := map[string]string{"string": "a string", "bool": "true or false", "int64": "a whole number"}
		return badMessage("%s must be %s", strings.TrimPrefix(wrong.Field, "Settings."), wanted[wrong.Type.Kind().String()])
	}
	if _, ok := errors.AsType[*time.ParseError](err); ok {
		return badMessage("startsAt and endsAt follow from reset, and cannot be set")
	}
	if err != nil {
		return badMessage("the definition cannot be read: %s", strings.TrimPrefix(err.Error(), "json: "))
	}
	*settings = board.Settings
	return nil
}

func (s *Server) postReset(c *fiber.Ctx) error {
	board, err := s.Game.EndSeason(c.UserContext(), c.Params("board"))
	return respond(c, board, err)
}

func (s *Server) deleteBoard(c *fiber.Ctx) error {
	return respondEmpty(c, s.Game.Delete(c.UserContext(), c.Params("board")))
}

func (s *Server) deleteRow(c *fiber.Ctx) error {
	board, boardErr := boardParams(c)
	id, idErr := playerIDParam(c)
	if err := cmp.Or(boardErr, idErr); err != nil {
		return err
	}
	return respondEmpty(c, s.Game.RemoveRow(c.UserContext(), board, id))
}

func (s *Server) searchRows(c *fiber.Ctx) error {
	board, boardErr := boardParams(c)
	filter, filterErr := filterParams(c)
	limit, limitErr := intParam(c, "limit", defaultSearchRows, 1, leaderboard.MaxRows)
	if err := cmp.Or(boardErr, filterErr, limitErr); err != nil {
		return err
	}
	matched, ranks, err := s.Game.Search(c.UserContext(), board, filter, int(limit))
	return respond(c, fiber.Map{"matched": matched, "ranks": ranks}, err)
}

func (s *Server) deleteRows(c *fiber.Ctx) error {
	board, boardErr := boardParams(c)
	filter, filterErr := filterParams(c)
	if err := cmp.Or(boardErr, filterErr); err != nil {
		return err
	}
	if filter == (leaderboard.Filter{}) {
		return badMessage("say which rows to remove, with guests, nickname, minScore, maxScore or since")
	}
	removed, err := s.Game.RemoveMatching(c.UserContext(), board, filter)
	return respond(c, fiber.Map{"removed": removed}, err)
}

// filterParams refuses a parameter that it does not know, and in a removal an empty one: either would widen it.
func filterParams(c *fiber.Ctx) (filter leaderboard.Filter, err error) {
	scoreParam := func(name string) (*int64, error) {
		score, err := intParam(c, name, 0, -leaderboard.MaxScore, leaderboard.MaxScore)
		return &score, err
	}
	isRemoval := c.Method() == fiber.MethodDelete
	for name, value := range c.Queries() {
		switch {
		case value == "" && isRemoval:
			err = badMessage("%.40q is empty: give it a value, or leave it out", name)
		case value == "" || name == "season" || name == "limit" && !isRemoval:
		case name == "nickname":
			filter.Nickname = value
		case name == "guests" && value == "true":
			filter.GuestsOnly = true
		case name == "minScore":
			filter.MinScore, err = scoreParam(name)
		case name == "maxScore":
			filter.MaxScore, err = scoreParam(name)
		case name == "since":
			since, parseErr := time.Parse(time.RFC3339, value)
			if filter.Since = store.Time(since.UnixMilli()); parseErr != nil {
				err = badMessage("since must be a time such as 2027-01-02T13:00:00Z")
			}
		default:
			err = badMessage("%.40q is not a filter: use guests=true, nickname, minScore, maxScore or since", name+"="+value)
		}
		if err != nil {
			break
		}
	}
	return filter, err
}

func (s *Server) getPlayer(c *fiber.Ctx) error {
	id, err := playerIDParam(c)
	if err != nil {
		return err
	}
	report, err := s.Game.Player(c.UserContext(), id)
	return respond(c, report, err)
}

func (s *Server) getBans(c *fiber.Ctx) error {
	bans, err := s.Game.Bans(c.UserContext())
	return respond(c, fiber.Map{"bans": bans}, err)
}

// moderate serves an action on the player in the path.
func moderate(action func(ctx context.Context, id string) error) fiber.Handler {
	return func(c *fiber.Ctx) error {
		id, err := playerIDParam(c)
		if err != nil {
			return err
		}
		return respondEmpty(c, action(c.UserContext(), id))
	}
}
