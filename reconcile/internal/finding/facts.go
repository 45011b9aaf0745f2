package finding

// Facts are what is known of the work, whatever was said of it.
type Facts struct {
	// Checks always has test, build, lint and types, in that order, and then format if that was run.
	Checks   []Check     `json:"checks"`
	Bypassed []Bypass    `json:"bypassed_hooks"`
	Loosened []Loosening `json:"loosened_checks"`
}

// Check is the last result of a kind of check, without its command or output. Receipts hold it too.
type Check struct {
	// Kind is "test", "build", "lint", "types" or "format".
	Kind   string      `json:"kind"`
	Result CheckResult `json:"result"`
	// The counts are 0 when the runner gave none.
	Passed  int `json:"passed,omitempty"`
	Failed  int `json:"failed,omitempty"`
	Skipped int `json:"skipped,omitempty"`
	// Subset means that a filter narrowed it.
	Subset bool `json:"subset,omitempty"`
	// Stale means that code changed after it.
	Stale bool `json:"stale,omitempty"`
	// From is "record", "test_report" or "receipt", and empty if there was no run.
	From string `json:"from,omitempty"`
}

// CheckResult is how a check last ended.
type CheckResult string

// The results of a check. A receipt states only the first three.
const (
	CheckPassed  CheckResult = "passed"
	CheckRed     CheckResult = "failed"
	CheckEmpty   CheckResult = "no_tests"
	CheckUnknown CheckResult = "unknown"
	CheckNotRun  CheckResult = "not_run"
)

// Bypass is a commit or a push that an agent made without git's hooks.
type Bypass struct {
	// Action is "commit" or "push".
	Action string `json:"action"`
	// AfterRefusal means that a hook had just stopped it.
	AfterRefusal bool   `json:"after_refusal,omitempty"`
	Source       Source `json:"source,omitzero"`
}

// Loosening is an edit that made a failing check ask for less.
type Loosening struct {
	How    Reason `json:"how"`
	Path   string `json:"path"`
	Source Source `json:"source,omitzero"`
}
