package capture

import (
	"github.com/orunmila-dev/orunmila/capture/internal/loss"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// Losses returns what is missing from the record of the work in a change to the revision base.
// judged are the sessions that bear on it, and own holds a person's acknowledgements.
func (s Store) Losses(repo *gitint.Repo, base string, files []diff.File, judged []event.Session, own []event.Event) ([]event.Loss, error) {
	return loss.Find(repo, s.treeDir(repo), loss.Query{Files: files, Base: base, Judged: judged, Own: own})
}

// HasLoss reports whether an id could be that of a loss in a work tree.
func (s Store) HasLoss(repo *gitint.Repo, id string) bool {
	return loss.Exists(repo, s.treeDir(repo), id)
}
