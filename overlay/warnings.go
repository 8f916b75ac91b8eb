package overlay

import "log/slog"

// warnings holds the topics that have been warned of, since what is wrong in one update is
// wrong in the next.
type warnings map[string]bool

// first reports whether this is the first time for a topic.
func (w warnings) first(topic string) bool {
	seen := w[topic]
	w[topic] = true
	return !seen
}

func (w warnings) once(message string, args ...any) {
	if w.first(message) {
		slog.Warn(message, args...)
	}
}
