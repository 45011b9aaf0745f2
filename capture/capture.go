// Package capture records what coding agents do, and reads it back as one stream of events.
//
// Hook payloads go into a Store's ledger; agents' own transcripts are read where
// they lie. Nothing that uses this package needs to know which agent spoke.
package capture

import (
	"github.com/orunmila-dev/orunmila/capture/internal/event"
	"github.com/orunmila-dev/orunmila/capture/internal/scan"
	"github.com/orunmila-dev/orunmila/capture/internal/shell"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/secret"
)

type (
	// Event is one thing that a user or an agent said or did.
	Event = event.Event
	// Kind says what an Event records.
	Kind = event.Kind
	// Status is how a call ended.
	Status = event.Status
	// Session is the record of one conversation in one work tree.
	Session = event.Session
	// Step is one program that a command line starts.
	Step = shell.Step
)

// The kinds of event.
const (
	Prompt   = event.Prompt
	Message  = event.Message
	TurnEnd  = event.TurnEnd
	Read     = event.Read
	Write    = event.Write
	Command  = event.Command
	Network  = event.Network
	Delegate = event.Delegate
	Tool     = event.Tool
	Disk     = event.Disk
	Gap      = event.Gap
	Ack      = event.Ack
)

// The states of a call.
const (
	Started    = event.Started
	OK         = event.OK
	Failed     = event.Failed
	Denied     = event.Denied
	Background = event.Background
	CutOff     = event.CutOff
	Unknown    = event.Unknown
)

// ParseCommand returns the programs that a command line starts. It reports false if the line is not shell syntax.
func ParseCommand(line string) ([]Step, bool) { return shell.Parse(line) }

// RelativePath returns name, seen from dir, in the form that events use: relative to root if it lies inside.
func RelativePath(name, dir, root string) string { return event.Relative(name, dir, root) }

// ContentID identifies a file's content in the work tree, as a change's To does.
func ContentID(repo *gitint.Repo, path string) string { return scan.ContentID(repo, path) }

// MaskFiles returns a copy of changes that is masked as an event's are.
func MaskFiles(m *secret.Masker, files []gitint.File) []gitint.File { return event.MaskFiles(m, files) }
