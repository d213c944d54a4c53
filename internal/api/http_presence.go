package api

import (
	"cmp"
	"strconv"

	"github.com/gofiber/fiber/v2"

	"pulseboard/leaderboard"
)

const defaultOnlinePage = 100

func (s *Server) postPlayer(c *fiber.Ctx) error {
	request, err := parseMessage(c.BodyRaw())
	if err != nil {
		return err
	}
	who, err := s.parseJoin(request, s.clientAddress(c))
	if err != nil {
		return err
	}
	greeting, err := s.join(c.UserContext(), s.Writer.HTTPConnection(who.player), who)
	if err != nil {
		return err
	}
	return c.Status(fiber.StatusCreated).JSON(greeting)
}

func (s *Server) postHeartbeat(c *fiber.Ctx) error {
	player, err := s.playerOf(c)
	if err != nil {
		return err
	}
	session, err := s.Writer.HTTPConnection(player).Join(c.UserContext(), leaderboard.Claim{})
	return respond(c, session, err)
}

func (s *Server) postLeave(c *fiber.Ctx) error {
	player, err := s.playerOf(c)
	if err != nil {
		return err
	}
	return respondEmpty(c, s.Writer.HTTPConnection(player).LeaveAndWait())
}

func (s *Server) getOnline(c *fiber.Ctx) error {
	limit, limitErr := intParam(c, "limit", defaultOnlinePage, 1, leaderboard.MaxRows)
	cursor, cursorErr := intParam(c, "cursor", 0, 1, leaderboard.MaxScore)
	if cursorErr != nil {
		cursorErr = badMessage("cursor must be the `next` of an earlier page")
	}
	if err := cmp.Or(s.checkMember(c), limitErr, cursorErr); err != nil {
		return err
	}
	page, err := s.Roster.List(c.UserContext(), cursor, limit)
	var next any
	if page.Next != 0 {
		next = strconv.FormatInt(page.Next, 10)
	}
	return respond(c, fiber.Map{"count": page.Count, "players": page.Players, "next": next}, err)
}

func (s *Server) getOnlineCount(c *fiber.Ctx) error {
	if err := s.checkReader(c, false); err != nil {
		return err
	}
	count, err := s.Roster.Count(c.UserContext())
	return respond(c, fiber.Map{"count": count}, err)
}
