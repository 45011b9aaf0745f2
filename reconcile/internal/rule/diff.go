package rule

import (
	"time"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/reconcile/internal/trace"
)

// Change is the diff that is being committed or merged, with what git knows about its files.
type Change struct {
	*trace.Trace
	Name  string
	Files []diff.File
	// Unmasked is Files with their secrets. Receipts hold digests of those.
	Unmasked []diff.File
	// BaseTime is the date of the last commit before it.
	BaseTime time.Time
	// Saved tells when its files were last written in the work tree.
	Saved map[string]time.Time
	// PolicyPath is set when the change is judged under its base's policy.
	PolicyPath string
}
