package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/policy"
)

const ignorePath = ".orunmila/ignore"

// settings reads the policy and the ignore list at a revision, or in the work tree if that is "".
// Beside an error it returns the defaults for what it could not read.
func (r request) settings(repo *gitint.Repo, revision string) (settings, error) {
	s := settings{policy: policy.Default()}
	name := policy.Path
	if r.proposal != nil {
		name = r.proposal.policyPath
	}
	data, err := settingsFile(repo, revision, name)
	if r.policyFile != "" {
		name = r.policyFile
		data, err = readInput("policy", name)
	} else if revision != "" {
		name += fmt.Sprintf(" at %.7s", revision)
	}
	if data != nil && err == nil {
		s.policy, err = policy.Parse(name, data)
	}
	if r.preset != "" && err == nil {
		s.policy, err = s.policy.WithPreset(r.preset)
	}
	list, unreadable := settingsFile(repo, revision, ignorePath)
	if unreadable == nil {
		s.ignore, unreadable = capture.ReadFragments(bytes.NewReader(list))
	}
	return s, errors.Join(err, unreadable)
}

// settingsFile returns nil for a file that is not there.
func settingsFile(repo *gitint.Repo, revision, path string) (data []byte, err error) {
	switch {
	case repo == nil:
	case revision == "":
		data, err = readSettings(filepath.Join(repo.Root, path))
	default:
		data, err = repo.FileAt(revision, path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// readSettings refuses a pipe or a device, which could keep a hook waiting for ever.
func readSettings(path string) ([]byte, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() || info.Size() > largestInput {
		return nil, fmt.Errorf("%s: not a plain file of at most %d MiB", path, largestInput>>20)
	}
	return os.ReadFile(path)
}
