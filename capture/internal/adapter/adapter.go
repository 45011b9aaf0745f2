// Package adapter says what capture needs to know about an agent.
package adapter

import (
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/orunmila-dev/orunmila/capture/internal/event"
	"github.com/orunmila-dev/orunmila/capture/internal/settings"
	"github.com/orunmila-dev/orunmila/gitint"
)

// Adapter describes one agent. A nil function means that the agent lacks that ability.
// Adapters report paths as the agent spelled them; capture makes them relative.
type Adapter struct {
	ID string
	// Found reports whether the agent is in use on this machine or in this work tree.
	Found func(place Place) bool
	// Configure returns the edits that make the agent start command with each hook payload.
	Configure func(place Place, command string) []settings.Edit
	// Hook reads one payload. The event's name is given where the payload does not hold it.
	Hook func(payload []byte, name string) (Delivery, error)
	// Reply returns what a hook prints at a turn's end to show the user a line, or to send the agent back.
	Reply func(text string, sendBack bool) []byte
	// Shell reports whether this process was started by the agent's shell tool, and for which session if that is known.
	Shell func() (session string, inside bool)
	// Transcripts lists the files that may hold sessions of the work tree.
	Transcripts func(place Place) []Transcript
	// Recognises tells the agent's transcripts from others by their first bytes.
	Recognises func(head []byte) bool
	// Read reads a transcript. The path leads to the files beside it.
	Read func(text io.Reader, path string) (event.Session, error)
}

// Place is where an agent's settings and transcripts are looked for.
type Place struct {
	Home   string // the user's home folder
	Root   string // the work tree
	Global bool   // the user's settings, not the work tree's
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
	Events   []event.Event
}

// MaxRow is the longest transcript line that is read.
const MaxRow = 128 << 20

// MaxOutput is how much of a command's output is kept.
const MaxOutput = 256 << 10

// Shorten cuts the middle out of a long output: runners print their tally last.
func Shorten(output string) string {
	if len(output) <= MaxOutput {
		return output
	}
	return output[:MaxOutput/4] + "\n[... cut by orunmila ...]\n" + output[len(output)-MaxOutput*3/4:]
}

// FileEnd returns the last MaxOutput bytes of a regular file, or "".
func FileEnd(path string) string {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	data, _ := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-MaxOutput), MaxOutput))
	return string(data)
}

// Exists reports whether any of the paths exists.
func Exists(paths ...string) bool {
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			return true
		}
	}
	return false
}

// Replacement returns the hunks of an edit whose place in its file is unknown. Their line numbers are 0.
func Replacement(before, after string) []gitint.Hunk {
	hunks := gitint.Compare("", gitint.Modified, []byte(before), []byte(after)).Hunks
	for i := range hunks {
		hunks[i].OldStart, hunks[i].NewStart = 0, 0
	}
	return hunks
}

// WithoutLineNumbers undoes the numbering that read tools show to a model.
func WithoutLineNumbers(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		rest := strings.TrimLeft(line, " 0123456789")
		if plain := strings.TrimPrefix(strings.TrimPrefix(rest, "→"), "\t"); plain != rest && strings.TrimSpace(line[:len(line)-len(rest)]) != "" {
			line = plain
		}
		out.WriteString(line)
	}
	return out.String()
}

// Text drops a byte-order mark, and decodes UTF-16 if one announces it.
func Text(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }
