package api

import (
	"regexp"
	"slices"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/gofiber/fiber/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pulseboard/internal/metrics"
)

// The end-to-end tests check each operation against real replies.
func TestTheOpenAPIFileListsExactlyTheRoutes(t *testing.T) {
	document, err := openapi3.NewLoader().LoadFromData(openAPIFile)
	require.NoError(t, err)
	require.NoError(t, document.Validate(t.Context()))
	var documented []string
	for path, item := range document.Paths.Map() {
		for method := range item.Operations() {
			documented = append(documented, method+" "+path)
		}
	}

	s := &Server{Options: Options{Metrics: metrics.New()}, app: fiber.New()}
	require.NoError(t, s.addRoutes())
	parameter := regexp.MustCompile(`:(\w+)`)
	var served []string
	for _, route := range s.app.GetRoutes(true) {
		if isPage := route.Path == "/*"; !isPage && route.Method != fiber.MethodHead {
			served = append(served, route.Method+" "+parameter.ReplaceAllString(route.Path, "{$1}"))
		}
	}
	slices.Sort(documented)
	slices.Sort(served)
	assert.Equal(t, served, documented)
}
