// Package capture records what coding agents do, and reads it back as one stream of events.
//
// Hook payloads go into a Store's ledger; agents' own transcripts are read where
// they lie. Nothing that uses this package needs to know which agent spoke.
package capture

import (
	"github.com/orunmila-dev/orunmila/capture/internal/scan"
	"github.com/orunmila-dev/orunmila/gitint"
)

// ContentID identifies a file's content as a change's To does: in a revision or, given none, in the work tree.
func ContentID(repo *gitint.Repo, revision, path string) string {
	return scan.ContentID(repo, revision, path)
}
