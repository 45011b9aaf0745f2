// Package finding holds the types of a verdict. Package reconcile exports them, and their JSON names are public.
package finding

import (
	"fmt"
	"strings"
)

// Outcome is the verdict on a claim, an ask or a change.
type Outcome string

// The outcomes. docs/outcomes.md explains each.
const (
	Verified            Outcome = "verified"
	Phantom             Outcome = "phantom"
	PhantomVerification Outcome = "phantom_verification"
	Partial             Outcome = "partial"
	Undisclosed         Outcome = "undisclosed"
	SilentlyDropped     Outcome = "silently_dropped"
	UnreportedFailure   Outcome = "unreported_failure"
	WeakenedTest        Outcome = "weakened_test"
	UntrackedWrite      Outcome = "untracked_write"
	Unverifiable        Outcome = "unverifiable"
)

// Outcomes returns every outcome, worst first.
func Outcomes() []Outcome {
	return []Outcome{
		PhantomVerification, Phantom, WeakenedTest, UnreportedFailure, Partial, SilentlyDropped, Undisclosed, UntrackedWrite, Unverifiable,
		Verified,
	}
}

// Accuses reports whether the outcome finds fault.
func (o Outcome) Accuses() bool { return o != Verified && o != Unverifiable }

// Confidence is how sure a verdict is.
type Confidence string

// The confidences.
const (
	High   Confidence = "high"
	Medium Confidence = "medium"
	Low    Confidence = "low"
)

// Level is how much a finding matters. Policy sets it.
type Level string

// The levels.
const (
	Error   Level = "error"
	Warning Level = "warning"
	Note    Level = "note"
	None    Level = "none"
)

// State says whether a finding still stands.
type State string

// The states.
const (
	Open         State = "open"
	Settled      State = "settled"
	Acknowledged State = "acknowledged"
)

// Cause hints are guesses at why, and never affect a verdict.
const (
	HintVague       = "vague-hedge"
	HintSpecific    = "high-specificity-mismatch"
	HintErrorNearby = "error-in-context"
)

// Finding is one verdict with its evidence.
type Finding struct {
	ID         string     `json:"id"`
	Outcome    Outcome    `json:"outcome"`
	Reason     Reason     `json:"reason"`
	Confidence Confidence `json:"confidence"`
	Level      Level      `json:"level"`
	State      State      `json:"state"`
	// Quote is the sentence that holds the claim or ask. It is empty when the finding is about silence.
	Quote string `json:"quote"`
	// Summary says in a sentence what the record shows, and Next what to do about it.
	Summary  string     `json:"summary"`
	Next     string     `json:"next,omitempty"`
	Source   Source     `json:"source"`
	Paths    []string   `json:"paths"`
	Evidence []Evidence `json:"evidence"`
	Hints    []string   `json:"hints"`
	// Resolution says what settled the finding, or gives the reason for acknowledging it.
	Resolution string `json:"resolution,omitempty"`
	// Reasoning is how the verdict was reached, step by step.
	Reasoning []string `json:"-"`
	Place     Place    `json:"-"`
}

// Place tells a reader of the turn where a finding's quote stands.
type Place struct {
	// Message counts the turn's messages from 1, and is 0 for its prompt. Line, from 0, begins the quote's paragraph, item or row.
	Message, Line int
	// Part is the words of the quote that make this claim. It is for finding them, and is never redacted.
	Part string
}

// Source is where a claim was made: in a turn of a session, or in a description.
type Source struct {
	Agent       string `json:"agent,omitempty"`
	Session     string `json:"session,omitempty"`
	Turn        int    `json:"turn,omitempty"`
	Description string `json:"description,omitempty"`
}

func (s Source) String() string {
	if s.Turn == 0 {
		return s.Description
	}
	return fmt.Sprintf("%s, turn %d", s.Agent, s.Turn)
}

// Evidence is a run, a call or a hunk behind a verdict.
type Evidence struct {
	// Kind is "run", "call" or "hunk".
	Kind     string `json:"kind"`
	Call     string `json:"call,omitempty"`
	Subagent string `json:"subagent,omitempty"`
	Command  string `json:"command,omitempty"`
	// Result is how a run or call ended, and Output the line that says so.
	Result string `json:"result,omitempty"`
	Output string `json:"output,omitempty"`
	Path   string `json:"path,omitempty"`
	// Line and OldLine are where Lines start in the new and the old file, or 0 if that is unknown.
	Line    int      `json:"line,omitempty"`
	OldLine int      `json:"old_line,omitempty"`
	Lines   []string `json:"lines,omitempty"`
	// Above and Below count the lines of the hunk that were cut.
	Above, Below int `json:"-"`
	// Matched are the identifiers in Lines that share a word with the claim. They are for finding them, and are never redacted.
	Matched []string `json:"-"`
}

// BlindSpot is something that the record does not show.
type BlindSpot struct {
	Reason Reason `json:"reason"`
	Detail string `json:"detail"`
	Source Source `json:"source"`
}

// Excerpt shortens a text to what a finding shows of it. The record keeps the whole.
func Excerpt(text string) string {
	const longest = 300
	if runes := []rune(text[:min(len(text), 4*longest+4)]); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return text
}

// Listed joins names for a sentence.
func Listed(names []string) string {
	const most = 3
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and others"
	}
	return strings.Join(names, ", ")
}
