package baseline

import (
	"context"
	"io"
	"net/http"
	"time"

	"github.com/centrifugal/centrifuge"
)

// CentrifugeEnvelope is what centrifuge wraps around a publication's data.
const CentrifugeEnvelope = `{"push":{"channel":"live","pub":{"data":}}}`

// ServeCentrifuge broadcasts the body of each POST /publish to every socket,
// with the library's default settings and its in-memory broker.
func ServeCentrifuge(address string) error {
	node, err := centrifuge.New(centrifuge.Config{})
	if err != nil {
		return err
	}
	node.OnConnecting(func(context.Context, centrifuge.ConnectEvent) (centrifuge.ConnectReply, error) {
		return centrifuge.ConnectReply{
			Credentials:   &centrifuge.Credentials{},
			Subscriptions: map[string]centrifuge.SubscribeOptions{"live": {}},
		}, nil
	})
	if err := node.Run(); err != nil {
		return err
	}

	routes := http.NewServeMux()
	routes.Handle("/ws", centrifuge.NewWebsocketHandler(node, centrifuge.WebsocketConfig{}))
	routes.HandleFunc("/readyz", func(http.ResponseWriter, *http.Request) {})
	routes.HandleFunc("POST /publish", func(w http.ResponseWriter, r *http.Request) {
		data, err := io.ReadAll(r.Body)
		if err == nil {
			_, err = node.Publish("live", data)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	})
	server := http.Server{Addr: address, Handler: routes, ReadHeaderTimeout: time.Minute}
	return server.ListenAndServe()
}
