package store

import (
	"context"
	_ "embed"
)

//go:embed announcements.lua
var announcementsLua string

var announcementsScript = NewScript(Reads, announcementsLua)

// Announcement is a record, a rename, a ban or an erasure that every server must act on once.
type Announcement struct {
	ID     string
	Fields map[string]string
}

// Announcements returns the next few after the given id, oldest first.
func (s *Store) Announcements(ctx context.Context, after string) ([]Announcement, error) {
	reply, err := s.Run(ctx, announcementsScript, after)
	announcements := make([]Announcement, len(reply))
	for i := range reply {
		announcements[i] = Announcement{reply.List(i).Text(0), reply.List(i).List(1).Fields()}
	}
	return announcements, err
}
