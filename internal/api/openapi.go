package api

import (
	_ "embed"

	"github.com/gofiber/fiber/v2"
)

//go:embed openapi.json
var openAPIFile []byte

func serveOpenAPI() fiber.Handler {
	return serveFile("/openapi.json", func() ([]byte, error) { return openAPIFile, nil })
}
