package api

import "github.com/gofiber/fiber/v2"

// respond sends a body as JSON, unless there is an error to return instead.
func respond(c *fiber.Ctx, body any, err error) error {
	if err != nil {
		return err
	}
	return c.JSON(body)
}

func respondEmpty(c *fiber.Ctx, err error) error {
	if err != nil {
		return err
	}
	return c.SendStatus(fiber.StatusNoContent)
}
