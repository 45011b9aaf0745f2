// Package event holds the types that every agent's record is turned into.
// The JSON names are the ledger's format.
package event

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/shell"
)

// Kind says what an Event records.
type Kind string

// The kinds of event.
const (
	Prompt   Kind = "prompt"   // the user's words; starts a turn
	Message  Kind = "message"  // the agent's words
	TurnEnd  Kind = "turn_end" // the agent stopped and handed back
	Read     Kind = "read"
	Write    Kind = "write"
	Command  Kind = "command"
	Network  Kind = "network"
	Delegate Kind = "delegate" // a subagent was given a task
	Tool     Kind = "tool"     // any other call, whose effects are unknown
	Disk     Kind = "disk"     // files changed outside any call
	Gap      Kind = "gap"      // something happened that could not be recorded; Text says what
	Ack      Kind = "ack"      // a person accepted the finding named by Target
	Sealed   Kind = "sealed"   // stands for all events since the last seal; Output is what was kept of them
)

// Status is how a call ended.
type Status string

// The states of a call.
const (
	Started    Status = "started" // no result yet
	OK         Status = "ok"
	Failed     Status = "failed"
	Denied     Status = "denied"     // never ran
	Background Status = "background" // still running when last seen
	CutOff     Status = "cut_off"    // interrupted or timed out
	Unknown    Status = "unknown"    // ended, but the agent does not say how
)

// Event is one thing that a user or an agent said or did.
type Event struct {
	Kind Kind      `json:"kind,omitempty"`
	Time time.Time `json:"time,omitzero"`
	// CallID joins the parts of one call, across hooks and transcripts.
	CallID   string `json:"call,omitempty"`
	Tool     string `json:"tool,omitempty"`
	Subagent string `json:"subagent,omitempty"`
	Status   Status `json:"status,omitempty"`
	// Exit is a failed command's exit code, or 0 if that is unknown.
	Exit int `json:"exit,omitempty"`
	// Dir is the folder where a call started. Like every path, it is relative to
	// the session's root when it lies inside, and absolute otherwise.
	Dir string `json:"dir,omitempty"`
	// Target is the file read or written, the URL fetched, the task that a
	// background command became, or the subagent that was started.
	Target string `json:"target,omitempty"`
	// Hash is the SHA-256 of what a read returned.
	Hash string `json:"hash,omitempty"`
	// Text is a prompt, a message, a command line as typed, a subagent's title and below it its task, or another call's input.
	Text   string `json:"text,omitempty"`
	Output string `json:"output,omitempty"`
	// PowerShell means that a command is in that language, whatever the tool is called.
	PowerShell bool `json:"powershell,omitempty"`
	// Clipped means that the end of Output is missing.
	Clipped bool        `json:"clipped,omitempty"`
	Changes []diff.File `json:"changes,omitempty"`
	// Scanned means that the disk was compared, so Changes is complete.
	Scanned bool `json:"scanned,omitempty"`
	// Overlapped means that another session was at work in the same tree during the scan.
	Overlapped bool `json:"overlapped,omitempty"`
	// Contained means that a subagent or tool can have done nothing beyond what the record shows.
	Contained bool `json:"contained,omitempty"`
	// ByPerson marks a person's own command, or their edits between turns.
	ByPerson bool `json:"by_person,omitempty"`
	// Clean means that it was searched for secrets when it was stored, and that its session had none.
	Clean bool `json:"clean,omitempty"`
	// Inherited marks what was copied or imported from another conversation.
	Inherited bool `json:"inherited,omitempty"`
	// Automatic marks a prompt that is not a person's words, such as a notice or a summary of earlier turns.
	Automatic bool `json:"automatic,omitempty"`
	// Notes are words that came after the event and are no event themselves: a plan, a to-do list, a question and its
	// answer, or a summary of earlier turns. Only transcripts give them.
	Notes []string `json:"-"`

	Model        string `json:"model,omitempty"`
	InputTokens  int    `json:"input_tokens,omitempty"`
	OutputTokens int    `json:"output_tokens,omitempty"`
	DurationMS   int    `json:"duration_ms,omitempty"`
}

// Session is the record of one conversation in one work tree.
type Session struct {
	ID    string
	Agent string
	Root  string
	// OtherTrees are the roots of other work trees, in which a run says nothing about this one.
	OtherTrees []string
	// Sources says where the events came from: "hooks", "transcript" or both.
	Sources []string
	// Partial means that the conversation began before its first event here.
	Partial bool
	// Skipped counts the transcript rows that were not read, by type.
	Skipped map[string]int
	Events  []Event
}

// Marks holds, for each file, short words that stand for its changed lines.
type Marks map[string][]string

// HashOf returns the SHA-256 of content in hexadecimal.
func HashOf(content []byte) string {
	sum := sha256.Sum256(content)
	return string(hex.AppendEncode(make([]byte, 0, 2*sha256.Size), sum[:]))
}

// IsSearch reports whether an agent's own tool searched the text of files. Its Output then has a "PATH:LINE" for each hit.
func (e *Event) IsSearch() bool {
	tool := strings.ToLower(e.Tool)
	return e.Kind == Read && (strings.HasPrefix(tool, "grep") || strings.HasPrefix(tool, "search") || tool == "rg")
}

// EndsTurn reports whether the agent handed back here. A seal stands for that too.
func (e Event) EndsTurn() bool { return e.Kind == TurnEnd && e.Subagent == "" || e.Kind == Sealed }

// CommandLine returns a command's text in the form that package shell reads.
func (e Event) CommandLine() string {
	if e.PowerShell || strings.EqualFold(e.Tool, "powershell") {
		return shell.FromPowerShell(e.Text)
	}
	return e.Text
}
