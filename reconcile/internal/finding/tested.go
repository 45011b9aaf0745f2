package finding

// Tested says what was known of a commit's tests when it was made.
type Tested string

// What a commit can be made over.
const (
	OverFailing Tested = "failing"
	// OverStale means that code changed after the last run.
	OverStale Tested = "stale"
	// OverAbsent means that nothing in the record can have been a run.
	OverAbsent  Tested = "absent"
	OverPassing Tested = "passing"
	// OverUnknown means that the record does not show it, or that a person may have tested unseen.
	OverUnknown Tested = "unknown"
	// NoCode means that the commit holds no code that is known to be new.
	NoCode Tested = "no_code"
)
