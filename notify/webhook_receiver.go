package notify

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

const (
	deliveryTimeout = 15 * time.Second
	// Reading an answer to its end lets the connection be used again, which a long one is not worth.
	maxAnswerBytes = 64 << 10
)

// CheckWebhookFlags refuses a URL or a secret that could never work. It quotes neither: both may be secret.
func CheckWebhookFlags(address, secret string) error {
	if address != "" {
		parsed, err := url.Parse(address)
		if err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
			return errors.New("--webhook-url is not valid: use http(s)://[USER:PASSWORD@]HOST[:PORT]/PATH, " +
				"and percent-encode special characters in the password")
		}
	}
	if _, err := newSigner(secret); secret != "" && err != nil {
		return errors.New("--webhook-secret starts with whsec_, so the rest must be base64: try whsec_$(openssl rand -base64 32)")
	}
	return nil
}

// newSigner reads a secret as a receiver's library will. Text that such a library refuses is the key as it stands.
func newSigner(secret string) (*standardwebhooks.Webhook, error) {
	signer, err := standardwebhooks.NewWebhook(secret)
	if err != nil && !strings.HasPrefix(secret, "whsec_") {
		return standardwebhooks.NewWebhookRaw([]byte(secret))
	}
	return signer, err
}

// receiver is the far end of --webhook-url.
type receiver struct {
	url    string
	client *http.Client
}

func newReceiver(address string, connections int) receiver {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = connections
	return receiver{address, &http.Client{
		Transport: transport,
		Timeout:   deliveryTimeout,
		// A redirect would take signed events to an address that the operator never chose.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// post makes one signed attempt.
func (r receiver) post(ctx context.Context, secret, id string, body []byte) error {
	signer, err := newSigner(secret)
	if err != nil {
		return err
	}
	now := time.Now()
	signature, err := signer.Sign(id, now, body)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.url, bytes.NewReader(body))
	if err != nil {
		return withoutURL(err)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Pulseboard")
	request.Header.Set(standardwebhooks.HeaderWebhookID, id)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)

	answer, err := r.client.Do(request)
	if err != nil {
		return withoutURL(err)
	}
	defer answer.Body.Close()
	_, _ = io.CopyN(io.Discard, answer.Body, maxAnswerBytes) // the status alone decides
	if answer.StatusCode/100 != 2 {
		return statusError(answer.StatusCode)
	}
	return nil
}

func withoutURL(err error) error {
	if quoting, ok := errors.AsType[*url.Error](err); ok {
		return quoting.Err
	}
	return err
}

type statusError int

func (s statusError) Error() string {
	return fmt.Sprintf("the receiver answered %d %s", int(s), http.StatusText(int(s)))
}

// isOutage tells a receiver that takes nothing now from one that may only dislike this event.
func isOutage(err error) bool {
	switch status, answered := errors.AsType[statusError](err); status {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	default:
		return !answered
	}
}
