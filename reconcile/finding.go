package reconcile

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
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
	return []Outcome{PhantomVerification, Phantom, WeakenedTest, UnreportedFailure, Partial, SilentlyDropped, Undisclosed, UntrackedWrite, Unverifiable, Verified}
}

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
	hintVague       = "vague-hedge"
	hintSpecific    = "high-specificity-mismatch"
	hintErrorNearby = "error-in-context"
)

// Finding is one verdict with its evidence.
type Finding struct {
	ID         string     `json:"id"`
	Outcome    Outcome    `json:"outcome"`
	Reason     string     `json:"reason"`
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
	// Line and OldLine are where a hunk starts in the new and the old file, or 0 if that is unknown.
	Line    int      `json:"line,omitempty"`
	OldLine int      `json:"old_line,omitempty"`
	Lines   []string `json:"lines,omitempty"`
}

func (f *Finding) because(format string, args ...any) {
	f.Reasoning = append(f.Reasoning, fmt.Sprintf(format, args...))
}

func (f *Finding) decide(outcome Outcome, reason string, confidence Confidence, format string, args ...any) {
	f.Outcome, f.Reason, f.Confidence, f.Summary = outcome, reason, confidence, fmt.Sprintf(format, args...)
}

// capAt lowers a high confidence to medium, or any to low.
func (f *Finding) capAt(most Confidence, why string) {
	if f.Confidence != most && f.Confidence != Low {
		f.Confidence = most
		f.because("confidence is %s: %s", most, why)
	}
}

func (f *Finding) settle(format string, args ...any) {
	f.State, f.Resolution = Settled, fmt.Sprintf(format, args...)
}

func (f *Finding) accuses() bool { return f.Outcome != Verified && f.Outcome != Unverifiable }

// add keeps a finding. Its id comes from what it is about, so it outlives a change of verdict.
func (j *judge) add(f Finding, about ...string) {
	sum := sha256.Sum256([]byte(strings.Join(about, "\x00")))
	if j.ids[string(sum[:])] {
		return
	}
	if j.ids == nil {
		j.ids = map[string]bool{}
	}
	id := hex.EncodeToString(sum[:])
	for length := 6; f.ID == "" || j.ids[f.ID]; length++ {
		f.ID = id[:length]
	}
	j.ids[string(sum[:])], j.ids[f.ID] = true, true
	if f.State == "" {
		f.State = Open
	}
	f.Level, f.Paths = None, slices.Compact(slices.Sorted(slices.Values(f.Paths)))
	f.Paths, f.Evidence, f.Hints = append([]string{}, f.Paths...), append([]Evidence{}, f.Evidence...), append([]string{}, f.Hints...)
	j.findings = append(j.findings, f)
}

func (j *judge) acknowledge() {
	reasons := map[string]string{}
	for _, e := range j.Own {
		if e.Kind == capture.Ack {
			reasons[e.Target] = e.Text
		}
	}
	for i := range j.findings {
		if f := &j.findings[i]; reasons[f.ID] != "" && f.State == Open && f.Outcome != Verified {
			f.State, f.Resolution = Acknowledged, reasons[f.ID]
		}
	}
}
