package capture

import (
	"errors"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
	"github.com/orunmila-dev/orunmila/capture/internal/statefile"
	"github.com/orunmila-dev/orunmila/capture/internal/witness"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// abandonedAfter is how long a session with an open turn must be idle for that turn to count as over.
const abandonedAfter = time.Hour

// Seal removes the prompts, messages, outputs and file contents that the store holds for a work tree, and keeps
// what distil makes of each session in their place. It covers the person's own runs and, if stop is not nil,
// the session whose turn has ended and a few that were left in the middle of one.
func (s Store) Seal(repo *gitint.Repo, stop *Stop, distil func(event.Session) (string, error)) (err error) {
	if own := s.ownPath(repo); ledger.HoldsContent(own) {
		err = seal(own, event.Session{Root: repo.Root}, distil)
	}
	if stop == nil {
		return err
	}
	err = errors.Join(err, seal(s.pathOf(stop), stop.Session, distil))
	for _, path := range s.abandoned(repo) {
		err = errors.Join(err, seal(path, event.Session{Root: repo.Root}, distil))
	}
	return err
}

func (s Store) abandoned(repo *gitint.Repo) (paths []string) {
	const most = 2 // a hook must stay quick
	files, _ := ledger.FilesOfGroup(s.treeDir(repo))
	for _, path := range files {
		if len(paths) < most && time.Since(statefile.Modified(path)) > abandonedAfter && ledger.HoldsContent(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// seal adds what known has from other sources than the ledger, such as exit codes from a transcript.
func seal(path string, known event.Session, distil func(event.Session) (string, error)) error {
	header, err := ledger.ReadHeader(path)
	if err != nil {
		return err
	}
	err = ledger.Replace(path, ledger.HookLookBack, func(events []event.Event, whole bool) (string, error) {
		events = event.Merge(event.Fold(event.Once(events)), known.Events)
		return distil(event.Session{ID: header.ID, Agent: header.Agent, Root: known.Root, OtherTrees: known.OtherTrees,
			Partial: header.Partial || !whole, Events: events})
	})
	return errors.Join(err, witness.Witness{File: path}.ForgetMissed()) // a sealed call can be given no changes
}
