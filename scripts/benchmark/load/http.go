package load

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"sync/atomic"
	"time"

	"github.com/valyala/fasthttp"

	"pulseboard/benchmark/trial"
)

// Connections is how many a throughput run uses, here and in redis-benchmark.
const Connections = 50

// pacedConnections is enough that a paced request does not wait for a free one.
const pacedConnections = 200

// Request builds an HTTP request, ready to write. The bearer and the JSON body may be empty.
func Request(method, path, bearer, body string) []byte {
	request := fmt.Appendf(nil, "%s %s HTTP/1.1\r\nHost: localhost\r\n", method, path)
	if bearer != "" {
		request = fmt.Appendf(request, "Authorization: Bearer %s\r\n", bearer)
	}
	if method != fasthttp.MethodGet {
		request = fmt.Appendf(request, "Content-Type: application/json\r\nContent-Length: %d\r\n", len(body))
	}
	return fmt.Appendf(request, "\r\n%s", body)
}

// Client is one keep-alive HTTP connection.
type Client struct {
	t        *trial.T
	conn     net.Conn
	reader   *bufio.Reader
	response fasthttp.Response
}

// Connect opens a connection.
func Connect(t *trial.T, address string) *Client {
	conn, err := new(net.Dialer).DialContext(t, "tcp", address)
	t.Check(err)
	t.Check(conn.SetDeadline(time.Now().Add(2 * trial.Patience)))
	return &Client{t: t, conn: conn, reader: bufio.NewReaderSize(conn, 16<<10)}
}

// Close closes the connection.
func (c *Client) Close() { _ = c.conn.Close() }

// Status makes a request and returns the status of its reply.
func (c *Client) Status(request []byte) int {
	_, err := c.conn.Write(request)
	c.t.Check(err)
	c.t.Check(c.response.Read(c.reader))
	return c.response.StatusCode()
}

// Do makes a request that must succeed. The body is valid until the next request.
func (c *Client) Do(request []byte) []byte {
	if status := c.Status(request); status >= fasthttp.StatusMultipleChoices {
		line, _, _ := bytes.Cut(request, []byte(" HTTP/"))
		c.t.Check(fmt.Errorf("%.200s: %d %s", line, status, c.response.Body()))
	}
	return c.response.Body()
}

// Saturate goes round the requests for span, each connection sending its next as soon as it has a reply.
func Saturate(t *trial.T, address string, requests [][]byte, span time.Duration) (answered int, elapsed time.Duration) {
	var sent atomic.Int64
	start := time.Now()
	withClients(t, address, Connections, func(c *Client) {
		for time.Since(start) < span && t.Err() == nil {
			c.Do(requests[int(sent.Add(1)-1)%len(requests)])
		}
	})
	return int(sent.Load()), time.Since(start)
}

// Burst makes each request once, as fast as the server answers.
func Burst(t *trial.T, address string, requests [][]byte) time.Duration {
	start := time.Now()
	Pace(t, address, requests, Schedule{Start: start, Senders: 1, Turns: len(requests)})
	return time.Since(start)
}

// Pace goes round the requests on a schedule, whenever the replies come.
func Pace(t *trial.T, address string, requests [][]byte, schedule Schedule) {
	due := make(chan int, schedule.Turns)
	t.Together(func() {
		defer close(due)
		schedule.Follow(t, func(turn int) { due <- turn })
	}, func() {
		withClients(t, address, pacedConnections, func(c *Client) {
			for turn := range due {
				t.Check(t.Err())
				c.Do(requests[turn%len(requests)])
			}
		})
	})
}

func withClients(t *trial.T, address string, count int, use func(*Client)) {
	t.Spread(count, count, func(int) {
		c := Connect(t, address)
		defer c.Close()
		use(c)
	})
}
