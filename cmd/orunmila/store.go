package main

import (
	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
)

// repoAndStore returns the repository that the command was started in, and the ledger's store.
func repoAndStore() (*gitint.Repo, capture.Store, error) {
	repo, err := gitint.Find(".")
	if err != nil {
		return nil, capture.Store{}, err
	}
	store, err := capture.DefaultStore()
	return repo, store, err
}

// withStore makes the body of a command that works on the ledger.
func withStore(work func(store capture.Store, args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		store, err := capture.DefaultStore()
		if err != nil {
			return err
		}
		return work(store, args)
	}
}
