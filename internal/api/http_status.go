package api

import (
	"cmp"
	"context"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/adaptor"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"pulseboard/internal/doctor"
	"pulseboard/internal/store"
)

// A probe that hangs is no answer, so a frozen Redis must fail these quickly.
const probeTimeout = time.Second

func (s *Server) getGame(c *fiber.Ctx) error {
	return c.JSON(fiber.Map{
		"version": protocolVersion,
		"guests":  !s.Access.NoGuests,
		"private": s.Access.Private,
		"demo":    s.Demo,
		"ttlMs":   s.Roster.TTL.Milliseconds(),
		"top":     s.Hub.Top,
	})
}

func (s *Server) getReady(c *fiber.Ctx) error {
	_, _, err := s.probe(c.UserContext())
	return respond(c, fiber.Map{"status": "ready"}, err)
}

func (s *Server) probe(ctx context.Context) (stats store.Stats, online int64, err error) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	stats, statsErr := s.Store.Stats(ctx)
	online, countErr := s.Roster.Count(ctx)
	return stats, online, cmp.Or(statsErr, countErr)
}

func (s *Server) getStatus(c *fiber.Ctx) error {
	stats, online, err := s.probe(c.UserContext())
	if err != nil {
		return err
	}
	primary, err := s.Store.Primary(c.UserContext())
	if err != nil {
		return err
	}
	arriving, fix := s.Listener.Arriving()
	return c.JSON(fiber.Map{
		"at":            stats.At,
		"build":         s.Build,
		"game":          s.GameName,
		"online":        online,
		"sockets":       s.sockets.count(),
		"clicks":        stats.Clicks,
		"removals":      fiber.Map{"notification": stats.RemovedByNotification, "sweep": stats.RemovedBySweep, "delayMs": stats.RemovalDelayMs},
		"notifications": fiber.Map{"arriving": arriving, "fix": fix},
		"findings":      doctor.Inspect(c.UserContext(), primary),
		"webhooks":      fiber.Map{"enabled": s.Webhooks, "backlog": stats.WebhookBacklog, "dropped": stats.WebhooksDropped},
	})
}

// metricsHandler reads the gauges at each scrape. It answers without Redis too, which is when metrics matter most.
func (s *Server) metricsHandler() fiber.Handler {
	serve := adaptor.HTTPHandler(promhttp.HandlerFor(s.Metrics.Registry, promhttp.HandlerOpts{}))
	asNumber := map[bool]float64{true: 1}
	return func(c *fiber.Ctx) error {
		stats, online, err := s.probe(c.UserContext())
		if err == nil {
			s.Metrics.Online.Set(float64(online))
			s.Metrics.WebhookBacklog.Set(float64(stats.WebhookBacklog))
			s.Metrics.WebhooksDropped.Set(float64(stats.WebhooksDropped))
		}
		arriving, _ := s.Listener.Arriving()
		s.Metrics.RedisUp.Set(asNumber[err == nil])
		s.Metrics.Notifications.Set(asNumber[arriving])
		s.Metrics.Sockets.Set(float64(s.sockets.count()))
		return serve(c)
	}
}
