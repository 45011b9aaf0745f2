package pipeline

import (
	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
)

// RepoAndStore returns the repository that the command was started in, and the ledger's store.
func RepoAndStore() (*gitint.Repo, capture.Store, error) {
	repo, err := gitint.Find(".")
	if err != nil {
		return nil, capture.Store{}, err
	}
	store, err := capture.DefaultStore()
	return repo, store, err
}
