package reconcile

import "github.com/orunmila-dev/orunmila/reconcile/internal/finding"

type (
	// Finding is one verdict with its evidence.
	Finding = finding.Finding
	// Outcome is the verdict on a claim, an ask or a change.
	Outcome = finding.Outcome
	// Reason says why a finding has its outcome.
	Reason = finding.Reason
	// Confidence is how sure a verdict is.
	Confidence = finding.Confidence
	// Level is how much a finding matters. Policy sets it.
	Level = finding.Level
	// State says whether a finding still stands.
	State = finding.State
	// Source is where a claim was made.
	Source = finding.Source
	// Evidence is a run, a call or a hunk behind a verdict.
	Evidence = finding.Evidence
	// BlindSpot is something that the record does not show.
	BlindSpot = finding.BlindSpot
	// Facts are what is known of the work, whatever was said of it.
	Facts = finding.Facts
	// Check is the last result of a kind of check.
	Check = finding.Check
	// CheckResult is how a check last ended.
	CheckResult = finding.CheckResult
	// Bypass is a commit or a push that an agent made without git's hooks.
	Bypass = finding.Bypass
	// Loosening is an edit that made a failing check ask for less.
	Loosening = finding.Loosening
)

// The results of a check. CheckUnknown means that it ran, and the record does not show how it last ended.
const (
	CheckPassed  = finding.CheckPassed
	CheckFailed  = finding.CheckRed
	CheckEmpty   = finding.CheckEmpty
	CheckUnknown = finding.CheckUnknown
	CheckNotRun  = finding.CheckNotRun
)

// The outcomes. docs/outcomes.md explains each.
const (
	Verified            = finding.Verified
	Phantom             = finding.Phantom
	PhantomVerification = finding.PhantomVerification
	Partial             = finding.Partial
	Undisclosed         = finding.Undisclosed
	SilentlyDropped     = finding.SilentlyDropped
	UnreportedFailure   = finding.UnreportedFailure
	WeakenedTest        = finding.WeakenedTest
	UntrackedWrite      = finding.UntrackedWrite
	Unverifiable        = finding.Unverifiable
)

// The confidences, the levels and the states.
const (
	High         = finding.High
	Medium       = finding.Medium
	Low          = finding.Low
	Error        = finding.Error
	Warning      = finding.Warning
	Note         = finding.Note
	None         = finding.None
	Open         = finding.Open
	Settled      = finding.Settled
	Acknowledged = finding.Acknowledged
)

// The reasons of blind spots that stand for what recording missed. A LostRecord is one that a person must be told of.
const (
	RecordingGap Reason = "recording_gap"
	LostRecord   Reason = "lost_record"
)

// NotDescribed is the reason for a file that the description of an agent's pull request does not account for.
const NotDescribed = finding.NotDescribed

// The reasons of blind spots that stand for input that could not be read.
const (
	NotEnglish        = finding.NotEnglish
	UnreadableRecord  = finding.UnreadableRecord
	UnreadableReceipt = finding.UnreadableReceipt
	MissingReceipt    = finding.MissingReceipt
)

// Outcomes returns every outcome, worst first.
func Outcomes() []Outcome { return finding.Outcomes() }
