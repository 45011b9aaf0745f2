package event

// LossCause says how a part of the record was lost.
type LossCause string

// The causes of a loss, the gravest first.
const (
	Damaged    LossCause = "damaged"   // the session's file or a sidecar lacks what was written to it
	Unrecorded LossCause = "unwritten" // a hook could not write to the ledger
	Unscanned  LossCause = "unscanned" // a call that may write had no scan, and none caught up
)

// Loss is a missing part of a session's record that may concern a change.
type Loss struct {
	// ID is what a person acknowledges. That covers the session's losses up to then.
	ID             string
	Agent, Session string
	Cause          LossCause
	// Paths are the files of the change that the session may have written.
	Paths []string
}
