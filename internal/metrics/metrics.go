// Package metrics names everything that /metrics reports.
package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// Metrics belongs to one server. Online and the webhook figures describe the whole game.
type Metrics struct {
	Registry *prometheus.Registry

	RedisUp         prometheus.Gauge
	Notifications   prometheus.Gauge
	Online          prometheus.Gauge
	Sockets         prometheus.Gauge
	Clicks          prometheus.Counter
	BatchSize       prometheus.Histogram
	PushDelay       prometheus.Histogram
	Removals        *prometheus.CounterVec
	RemovalDelay    prometheus.Histogram
	Refusals        *prometheus.CounterVec
	WebhookBacklog  prometheus.Gauge
	WebhooksDropped prometheus.Gauge
}

// New registers a fresh set.
func New() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(prometheus.WrapRegistererWithPrefix("pulseboard_", registry))
	gauge := func(name, help string) prometheus.Gauge {
		return factory.NewGauge(prometheus.GaugeOpts{Name: name, Help: help})
	}
	counterBy := func(label, name, help string) *prometheus.CounterVec {
		return factory.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{label})
	}
	histogram := func(name, help string, buckets []float64) prometheus.Histogram {
		return factory.NewHistogram(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets})
	}
	seconds := prometheus.ExponentialBuckets(0.001, 2, 14)

	return &Metrics{
		Registry:        registry,
		RedisUp:         gauge("redis_up", "1 if Redis answered this scrape."),
		Notifications:   gauge("notifications_arriving", "1 if Redis's expiry notifications reach this server."),
		Online:          gauge("online", "Players online in the game."),
		Sockets:         gauge("sockets", "WebSockets open on this server."),
		Clicks:          factory.NewCounter(prometheus.CounterOpts{Name: "clicks_total", Help: "Clicks that this server stored."}),
		BatchSize:       histogram("batch_size", "Writes in one script call.", prometheus.ExponentialBuckets(1, 2, 9)),
		PushDelay:       histogram("push_delay_seconds", "From hearing of a change to writing it to the last viewer.", seconds),
		Removals:        counterBy("cause", "removals_total", "Lapsed players removed, by notification or by sweep."),
		RemovalDelay:    histogram("removal_delay_seconds", "From a player's deadline to their removal.", seconds),
		Refusals:        counterBy("code", "refusals_total", "Errors sent to clients."),
		WebhookBacklog:  gauge("webhook_backlog", "Events waiting for delivery."),
		WebhooksDropped: gauge("webhooks_dropped", "Events ever dropped from a full backlog."),
	}
}
