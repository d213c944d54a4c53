package api

import (
	"cmp"

	"github.com/gofiber/fiber/v2"

	"pulseboard/internal/refusal"
	"pulseboard/leaderboard"
	"pulseboard/presence"
)

const (
	defaultPage            = 10
	maxAround              = 100
	maxIdempotencyKeyBytes = 255
)

// read checks access twice, because only the answer says whether the board is live.
func (s *Server) read(c *fiber.Ctx, query leaderboard.Query) (*leaderboard.Result, error) {
	if err := s.checkReader(c, false); err != nil {
		return nil, err
	}
	result, err := s.Game.Read(c.UserContext(), query)
	if err == nil && result.Live && !s.Access.Private {
		err = s.checkReader(c, true)
	}
	return result, err
}

func (s *Server) getRanks(c *fiber.Ctx) error {
	board, boardErr := boardParams(c)
	friends, wantsFriends, friendsErr := friendsParam(c)
	defaultLimit := int64(defaultPage)
	if wantsFriends {
		defaultLimit = leaderboard.MaxRows
	}
	limit, limitErr := intParam(c, "limit", defaultLimit, 1, leaderboard.MaxRows)
	offset, offsetErr := intParam(c, "offset", 0, 0, leaderboard.MaxScore-leaderboard.MaxRows)
	if err := cmp.Or(boardErr, friendsErr, limitErr, offsetErr); err != nil {
		return err
	}
	if wantsFriends {
		return s.sendFriends(c, board.Players(friends...), offset, limit)
	}
	result, err := s.read(c, board.Page(offset, limit))
	if err != nil {
		return err
	}
	body, err := result.JSON()
	if err != nil {
		return err
	}
	return c.Type("json").Send(body)
}

func (s *Server) sendFriends(c *fiber.Ctx, query leaderboard.Query, offset, limit int64) error {
	result, err := s.read(c, query)
	if err != nil {
		return err
	}
	page, found := *result, int64(len(result.Ranks))
	page.Ranks = page.Ranks[min(offset, found):min(offset+limit, found)]
	return c.JSON(page)
}

func (s *Server) getRow(c *fiber.Ctx) error {
	board, boardErr := boardParams(c)
	id, idErr := playerIDParam(c)
	reach, reachErr := intParam(c, "around", -1, 0, maxAround)
	if err := cmp.Or(boardErr, idErr, reachErr); err != nil {
		return err
	}
	result, err := s.read(c, board.Around(id, max(reach, 0)))
	if err != nil {
		return err
	}
	row := result.Find(id)
	if row == nil {
		return refusal.New(refusal.NotFound, "the player has no row on this board")
	}
	if reach < 0 {
		return c.JSON(row)
	}
	return c.JSON(struct {
		*leaderboard.Row
		Around []leaderboard.Row `json:"around"`
	}{row, result.Ranks})
}

func (s *Server) getBoards(c *fiber.Ctx) error {
	if err := s.checkReader(c, false); err != nil {
		return err
	}
	boards, err := s.Game.Boards(c.UserContext())
	return respond(c, fiber.Map{"boards": boards}, err)
}

func (s *Server) getSeasons(c *fiber.Ctx) error {
	if err := s.checkReader(c, false); err != nil {
		return err
	}
	board, err := s.Game.Board(c.UserContext(), c.Params("board"))
	if err != nil {
		return err
	}
	if err := s.checkReader(c, board.Live); err != nil {
		return err
	}
	seasons, err := s.Game.Seasons(c.UserContext(), board)
	return respond(c, fiber.Map{"seasons": seasons}, err)
}

func (s *Server) postScore(c *fiber.Ctx) (err error) {
	submission := leaderboard.Submission{Board: c.Params("board"), ByAdmin: s.isAdmin(c), IdempotencyKey: c.Get("Idempotency-Key")}
	if !submission.ByAdmin {
		if submission.Player, err = s.playerOf(c); err != nil {
			return err
		}
	}
	if len(submission.IdempotencyKey) > maxIdempotencyKeyBytes {
		return badMessage("Idempotency-Key is longer than %d bytes", maxIdempotencyKeyBytes)
	}
	request, err := parseMessage(c.BodyRaw())
	if err != nil {
		return err
	}
	if err := readSubmission(request, &submission); err != nil {
		return err
	}
	submitted, err := s.Writer.Submit(submission)
	return respond(c, submitted, err)
}

// readSubmission takes the player from the body only for the admin. A player is who their token says.
func readSubmission(request message, into *leaderboard.Submission) error {
	id, idErr := request.text("playerId")
	nickname, nicknameErr := request.text("nickname")
	var scoreErr, metadataErr error
	into.Score, scoreErr = request.score("score")
	into.Metadata, metadataErr = request.metadata()

	if !into.ByAdmin {
		if id != "" && id != into.Player.ID {
			return refusal.New(refusal.Forbidden, "a player may submit only for themself")
		}
		return cmp.Or(idErr, scoreErr, metadataErr)
	}
	into.Player = presence.Player{ID: id, Nickname: nickname}
	if nickname != "" {
		nicknameErr = presence.CheckNickname(nickname)
	}
	return cmp.Or(idErr, presence.CheckID(id), nicknameErr, scoreErr, metadataErr)
}
