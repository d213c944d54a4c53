package store

import "strings"

// Changes is what one script said it changed. It carries no data: servers read what they need.
type Changes struct {
	Boards        []string
	Players       []string
	EventStreams  []string
	Online        bool
	Announcements bool
	Everything    bool
}

// ChangesChannel is the shard channel that changes.lua publishes on.
func (s *Store) ChangesChannel() string { return s.Key("changes") }

// ParseChanges reads one message of that channel.
func ParseChanges(message string) Changes {
	var changes Changes
	for line := range strings.FieldsFuncSeq(message, func(r rune) bool { return r == '\n' }) {
		switch line[0] {
		case 'b':
			changes.Boards = append(changes.Boards, line[1:])
		case 'p':
			changes.Players = append(changes.Players, line[1:])
		case 'e':
			changes.EventStreams = append(changes.EventStreams, line[1:])
		case 'o':
			changes.Online = true
		case 'a':
			changes.Announcements = true
		case '*':
			changes.Everything = true
		}
	}
	return changes
}
