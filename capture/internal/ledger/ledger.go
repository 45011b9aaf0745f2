// Package ledger stores events as append-only, hash-chained JSON Lines.
//
// A session is a file NAME.jsonl with a folder NAME.d of sidecars, one a turn.
// Lines hold what happened; sidecars hold the words and contents, so that those
// can be removed without breaking the chain. Session files lie in groups, one
// folder a work tree, and a catalog beside the groups lists them all.
package ledger

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// Version is the format that this release writes.
const Version = 1

// Extension ends the name of every session file.
const Extension = ".jsonl"

// HookLookBack is how many bytes of lines a hook reads: about 500 calls.
const HookLookBack = 256 << 10

// Person stands in place of the agent in the files that hold no agent's session.
const Person = "person"

// ErrNewer means that a later release wrote the file.
var ErrNewer = errors.New("written by a newer orunmila; upgrade to use it")

// Line is one line of a session file.
type Line struct {
	Version int `json:"v"`
	Seq     int `json:"seq"`
	// Prev is the SHA-256 of the previous whole line, without its line ending.
	Prev string `json:"prev,omitempty"`
	// Part numbers the sidecar in use: the Seq of the turn's first line.
	Part int `json:"part"`

	// A line holds one of these.
	Header  *Header      `json:"session,omitempty"`
	Event   *event.Event `json:"event,omitempty"`
	Turn    *Turn        `json:"turn,omitempty"`
	Seal    *Seal        `json:"seal,omitempty"`
	Entry   *Entry       `json:"receipt,omitempty"`
	Listing *Listing     `json:"entry,omitempty"`

	Content *Pointer `json:"content,omitempty"`
}

// Turn is what a turn cost and how it was judged when it ended.
type Turn struct {
	Model        string `json:"model,omitempty"`
	InputTokens  int    `json:"input_tokens,omitempty"`
	OutputTokens int    `json:"output_tokens,omitempty"`
	Claims       int    `json:"claims"`
	// Outcomes counts the findings.
	Outcomes map[string]int `json:"outcomes,omitempty"`
	// Results says, by call id, how calls ended where only the agent's transcript tells.
	Results map[string]event.Status `json:"results,omitempty"`
}

// Header describes a session. It is the first line of its file.
type Header struct {
	ID         string `json:"id"`
	Agent      string `json:"agent"`
	Root       string `json:"root"`
	Transcript string `json:"transcript,omitempty"`
	// Partial means that recording began in the middle of the conversation.
	Partial bool `json:"partial,omitempty"`
}

// Pointer locates a line's content in its sidecar.
type Pointer struct {
	Offset int64  `json:"offset"`
	Size   int64  `json:"size"`
	Hash   string `json:"hash"`
}

// content is the part of an event that lives in a sidecar.
type content struct {
	Text   string        `json:"text,omitempty"`
	Output string        `json:"output,omitempty"`
	URL    string        `json:"url,omitempty"`
	Hunks  [][]diff.Hunk `json:"hunks,omitempty"` // one list for each of the event's changes
}

func split(e event.Event) (event.Event, *content) {
	if e.Kind == event.Ack || e.Kind == event.Gap { // their text is ours or a reason meant to be shown, and must outlive pruning
		return e, nil
	}
	c := content{Text: e.Text, Output: e.Output}
	e.Text, e.Output, e.Changes = "", "", slices.Clone(e.Changes)
	if e.Kind == event.Network { // an address can hold a query or a token
		c.URL, e.Target = e.Target, hostOf(e.Target)
	}
	for i := range e.Changes {
		c.Hunks, e.Changes[i].Hunks = append(c.Hunks, e.Changes[i].Hunks), nil
	}
	if c.Text == "" && c.Output == "" && c.URL == "" && c.Hunks == nil {
		return e, nil
	}
	return e, &c
}

func hostOf(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		return parsed.Host
	}
	return ""
}

func (c content) restore(e *event.Event) {
	e.Text, e.Output, e.Target = c.Text, c.Output, cmp.Or(c.URL, e.Target)
	for i := range min(len(c.Hunks), len(e.Changes)) {
		e.Changes[i].Hunks = c.Hunks[i]
	}
}

const nameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"

// Path returns a session's file in dir. An id that is not a plain name is hashed, so none can lead elsewhere.
func Path(dir, agent, id string) string {
	plain := id != "" && len(id) <= 80 && strings.Trim(id, nameCharacters) == ""
	if !plain {
		id = event.HashOf([]byte(id))[:32]
	}
	return filepath.Join(dir, agent+"."+id+Extension)
}

// SidecarDir returns the folder beside a session file that holds its contents.
func SidecarDir(path string) string { return strings.TrimSuffix(path, Extension) + ".d" }

// sidecarOf returns the file that holds a line's content.
func sidecarOf(path string, line Line) string {
	if line.Seal != nil {
		return filepath.Join(SidecarDir(path), sealsFile)
	}
	return filepath.Join(SidecarDir(path), strconv.Itoa(line.Part)+Extension)
}

// CheckVersion refuses a format that this release does not know.
func CheckVersion(path string, version int) error {
	if version > Version {
		return fmt.Errorf("%s has format %d: %w", path, version, ErrNewer)
	}
	return nil
}
