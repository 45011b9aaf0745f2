// Package adapter says what capture needs to know about an agent, and holds what the agents' formats have in common.
package adapter

import (
	"io"

	"github.com/orunmila-dev/orunmila/capture/internal/settings"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// Adapter describes one agent. A nil function means that the agent lacks that ability.
// Adapters report paths as the agent spelled them; capture makes them relative.
type Adapter struct {
	ID string
	// Sees and Misses tell the user what its record holds and lacks.
	Sees, Misses string
	// Tried says whether the client was run for real, read from real files, or built from documents.
	Tried string
	// Advice is what the user still has to know or do after install.
	Advice string

	// Found reports whether the agent is in use on this machine or in this work tree.
	Found func(place Place) bool
	// Configure returns the edit that makes the agent start command with each hook payload.
	Configure func(place Place, command string) settings.Edit
	// Obstacles returns what keeps the agent from running the hooks that Configure registered.
	Obstacles func(place Place, command string) []Obstacle

	// Hook reads one payload. The event's name is given where the payload does not hold it.
	Hook func(payload []byte, name string) (Delivery, error)
	// Reply returns what a hook prints to show the user a line, or to refuse: to send the agent back, or to deny its commit.
	Reply func(text string, refuse bool) []byte
	// Quiet is what a hook prints when it has nothing to say, unless the Delivery knows better.
	Quiet string
	// NeedsTranscript means that hooks alone are not a complete record.
	NeedsTranscript bool
	// SkipsGitHooks means that the agent's commits can be judged only from the hook before the call.
	SkipsGitHooks bool
	// Shell reports whether this process was started by the agent's shell tool, and for which session if that is known.
	Shell func() (session string, inside bool)

	// Transcripts lists the files that may hold sessions of the work tree.
	Transcripts func(place Place) []Transcript
	// Recognises tells the agent's transcripts from others by their first bytes.
	Recognises func(head []byte) bool
	// Read reads a transcript. The path leads to the files beside it; it is "" when text is only the transcript's end.
	Read func(text io.Reader, path string) (event.Session, error)
}

// Place is where an agent's settings and transcripts are looked for.
type Place struct {
	Home   string // the user's home folder
	Root   string // the work tree
	Global bool   // the user's settings, not the work tree's
	// Nearby are other folders in which an agent may have been started to work here.
	Nearby []string
	// Origins spares opening the same transcripts again and again. It may be nil.
	Origins *Origins
}

// Obstacle is a break in the chain from an agent to the ledger.
type Obstacle struct{ What, Fix string }

// Untrusted is the obstacle of the agents that load hooks only in folders that the user has trusted.
func Untrusted(fix string) []Obstacle {
	return []Obstacle{{What: "this folder is not trusted, so its hooks are not loaded", Fix: fix}}
}

// Transcript is a file that holds one session.
type Transcript struct{ Session, Path string }

// Delivery is what one hook payload says. With no Session, there is nothing to record.
type Delivery struct {
	Session    string
	Transcript string
	Dir        string // the agent's working folder
	Project    string // the folder where the agent was started, if known
	// Fresh means that the conversation starts here, so a record begun now is complete.
	Fresh bool
	// SentBack means that a hook already kept this turn from ending once.
	SentBack bool
	// Leaving means that the client is closing, which ends the turn if nothing else has.
	Leaving bool
	// Quiet is what the hook must print for the agent to carry on.
	Quiet  string
	Events []event.Event
}
