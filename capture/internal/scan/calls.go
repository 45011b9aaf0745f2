package scan

import (
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/shell"
)

// MayWriteUnseen reports whether a call may change files that it does not name, and so needs scans around it.
func MayWriteUnseen(e event.Event) bool {
	return e.Kind == event.Tool && !e.Contained || e.Kind == event.Command && shell.MayWrite(e.CommandLine())
}

// IsCall reports whether an event is the start or the end of a command, or of a tool whose effects are unknown.
func IsCall(e event.Event) bool { return e.Kind == event.Command || e.Kind == event.Tool }

// EndsCall reports whether an event is the end of such a call.
func EndsCall(e event.Event) bool { return IsCall(e) && e.Status != event.Started }
