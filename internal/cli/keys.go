package cli

import (
	"fmt"

	"pulseboard/internal/store"
)

// Keys prints a game's secrets, in a form that a shell or an environment file takes.
type Keys struct{}

// Run is the command.
func (Keys) Run(p *Process, target Target) error {
	return target.withStore(p, func(db *store.Store) error {
		if err := db.Load(p.Ctx); err != nil {
			return err
		}
		secrets := db.Secrets()
		_, err := fmt.Fprintf(p.Stdout, "PULSEBOARD_ADMIN_KEY=%s\nPULSEBOARD_TOKEN_SECRET=%s\nPULSEBOARD_WEBHOOK_SECRET=%s\n",
			secrets.AdminKey, secrets.TokenSecret, secrets.WebhookSecret)
		return err
	})
}
