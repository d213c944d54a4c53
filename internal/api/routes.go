package api

import (
	"runtime/debug"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/recover"
)

func (s *Server) addRoutes() error {
	app := s.app
	app.Use(recover.New(recover.Config{EnableStackTrace: true, StackTraceHandler: func(_ *fiber.Ctx, cause any) { s.logPanic(cause) }}))
	if len(s.AllowedOrigins) > 0 {
		app.Use("/api", s.AllowedOrigins.cors())
	}
	app.Use(s.limitRequests)

	app.Get("/healthz", func(c *fiber.Ctx) error { return c.JSON(fiber.Map{"status": "ok"}) })
	app.Get("/readyz", s.getReady)
	app.Get("/openapi.json", serveOpenAPI())
	app.Get("/metrics", s.adminOnly, s.metricsHandler())
	app.Get("/ws", s.checkOrigin, s.admitSocket, s.socketHandler())

	api := app.Group("/api", s.checkOrigin)
	api.Get("/boards/:board", s.getRanks)
	api.Get("/boards/:board/players/:id", s.getRow)
	api.Get("/boards/:board/seasons", s.getSeasons)
	api.Get("/boards", s.getBoards)
	api.Get("/online/count", s.getOnlineCount)
	api.Get("/online", s.getOnline)
	api.Get("/game", s.getGame)
	api.Post("/boards/:board/scores", s.postScore)
	api.Post("/heartbeat", s.postHeartbeat)
	api.Post("/players", s.postPlayer)
	api.Post("/leave", s.postLeave)

	api.Get("/status", s.adminOnly, s.getStatus)
	api.Put("/boards/:board", s.adminOnly, s.putBoard)
	api.Post("/boards/:board/reset", s.adminOnly, s.postReset)
	api.Delete("/boards/:board", s.adminOnly, s.deleteBoard)
	api.Get("/boards/:board/csv", s.adminOnly, s.getCSV)
	api.Get("/boards/:board/players", s.adminOnly, s.searchRows)
	api.Delete("/boards/:board/players", s.adminOnly, s.deleteRows)
	api.Delete("/boards/:board/players/:id", s.adminOnly, s.deleteRow)
	api.Get("/players/:id", s.adminOnly, s.getPlayer)
	api.Delete("/players/:id", s.adminOnly, moderate(s.Game.Erase))
	api.Get("/bans", s.adminOnly, s.getBans)
	api.Put("/bans/:id", s.adminOnly, moderate(s.Game.Ban))
	api.Delete("/bans/:id", s.adminOnly, moderate(s.Game.Unban))

	return s.addPages()
}

func (s *Server) logPanic(cause any) {
	if cause != nil {
		s.Log.Error("panic", "cause", cause, "stack", string(debug.Stack()))
	}
}
