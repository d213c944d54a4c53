package e2e

import (
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// apiContract holds a server to the OpenAPI file that it serves.
type apiContract struct {
	server *server
	router routers.Router
	// unseen are the operations that have not succeeded yet.
	unseen map[string]bool
}

func loadContract(s *server) *apiContract {
	s.t.Helper()
	document, err := openapi3.NewLoader().LoadFromData([]byte(s.get("/openapi.json").Body))
	require.NoError(s.t, err)
	require.True(s.t, document.IsOpenAPI31OrLater())
	document.Servers = nil
	router, err := legacy.NewRouter(document) // it validates the document
	require.NoError(s.t, err)

	contract := &apiContract{s, router, map[string]bool{}}
	for path, item := range document.Paths.Map() {
		for method := range item.Operations() {
			contract.unseen[method+" "+path] = true
		}
	}
	return contract
}

func (c *apiContract) untried() []string { return slices.Sorted(maps.Keys(c.unseen)) }

// request checks the reply against the file, and the request too if the server took it.
func (c *apiContract) request(credential, method, path string, body any) response {
	t := c.server.t
	t.Helper()
	reply := c.server.request(credential, method, path, body)
	var content io.Reader
	if body != nil {
		content = strings.NewReader(asJSON(t, body))
	}
	request, err := http.NewRequest(method, path, content)
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/json")
	route, params, err := c.router.FindRoute(request)
	require.NoError(t, err, path)

	options := &openapi3filter.Options{IncludeResponseStatus: true, AuthenticationFunc: openapi3filter.NoopAuthenticationFunc}
	sent := &openapi3filter.RequestValidationInput{Request: request, PathParams: params, Route: route, Options: options}
	received := &openapi3filter.ResponseValidationInput{RequestValidationInput: sent, Status: reply.Status, Header: reply.Header, Options: options}
	require.NoError(t, openapi3filter.ValidateResponse(t.Context(), received.SetBodyBytes([]byte(reply.Body))), "%s %s", method, path)
	if reply.Status < http.StatusBadRequest {
		require.NoError(t, openapi3filter.ValidateRequest(t.Context(), sent), "%s %s", method, path)
		delete(c.unseen, method+" "+route.Path)
		documented := route.Operation.Responses.Status(reply.Status)
		require.NotNil(t, documented, "%s %s answered %d", method, path, reply.Status)
		if media := documented.Value.Content.Get("application/json"); media != nil {
			assert.Empty(t, undocumentedFields(media.Schema.Value, reply.Result), "%s %s", method, path)
		}
	}
	return reply
}

// undocumentedFields finds what a validator lets pass: the schemas are open, so that clients accept new fields.
func undocumentedFields(schema *openapi3.Schema, value gjson.Result) (names []string) {
	properties := openapi3.Schemas{}
	maps.Copy(properties, schema.Properties)
	for _, part := range schema.AllOf {
		maps.Copy(properties, part.Value.Properties)
	}
	for name, field := range value.ForEach {
		switch property := properties[name.Str]; {
		case schema.Items != nil:
			names = append(names, undocumentedFields(schema.Items.Value, field)...)
		case property != nil:
			names = append(names, undocumentedFields(property.Value, field)...)
		case len(properties) > 0:
			names = append(names, name.Str)
		}
	}
	return names
}

func TestErrorsAreAsTheOpenAPIFileSays(t *testing.T) {
	t.Parallel()
	contract := loadContract(startAlone(t))
	for _, c := range []struct {
		method, path string
		body         any
		status       int
	}{
		{http.MethodGet, "/ws", nil, http.StatusUpgradeRequired},
		{http.MethodGet, "/api/boards/nope", nil, http.StatusNotFound},
		{http.MethodGet, "/api/boards/live?limit=0", nil, http.StatusBadRequest},
		{http.MethodPut, "/api/boards/live", object{"order": "asc"}, http.StatusConflict},
		{http.MethodPost, "/api/boards/live/scores", object{"playerId": "mia", "score": 1}, http.StatusConflict},
	} {
		assert.Equal(t, c.status, contract.request(adminKey, c.method, c.path, c.body).Status, c.path)
	}
}
