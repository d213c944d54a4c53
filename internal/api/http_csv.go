package api

import (
	"bufio"
	"fmt"
	"io"

	"github.com/gofiber/fiber/v2"

	"pulseboard/internal/transfer"
)

// getCSV streams a season. If it fails midway the connection is cut, so that no client takes a part for the whole.
func (s *Server) getCSV(c *fiber.Ctx) error {
	board, err := boardParams(c)
	if err != nil {
		return err
	}
	ctx := c.UserContext()
	pipe, into := io.Pipe()
	go func() { into.CloseWithError(transfer.ExportCSV(ctx, s.Game, board, into, &transfer.Tally{})) }()

	// Every row is read before the first byte comes, so nearly any failure can still be given its status.
	body := bufio.NewReader(pipe)
	if _, err := body.Peek(1); err != nil {
		return err
	}
	name := board.Board
	if board.Season != 0 {
		name = fmt.Sprintf("%s-season-%d", name, board.Season)
	}
	c.Attachment(name + ".csv")
	c.Set(fiber.HeaderContentType, "text/csv; charset=utf-8")
	// fasthttp closes the stream when the response ends, which stops the export if the client has gone.
	return c.SendStream(struct {
		io.Reader
		io.Closer
	}{body, pipe})
}
