package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/pathlist"
	"github.com/orunmila-dev/orunmila/policy"
)

const (
	ignorePath     = ".orunmila/ignore"
	misnamedPolicy = ".orunmila/policy.yml"
)

// settings reads the policy and the ignore list at a revision, or in the work tree if that is "".
// Beside an error it returns what is to stand in for them.
func (r request) settings(repo *gitint.Repo, revision string) (s settings, err error) {
	s.policy, _, err = r.readPolicy(repo, revision)
	if err != nil && revision == "" {
		if committed, exists, _ := r.readPolicy(repo, "HEAD"); exists {
			s.policy = committed.Tightened(s.policy)
		}
	}
	var unknownPreset, unreadable error
	if r.preset != "" {
		s.policy, unknownPreset = s.policy.WithPreset(r.preset)
	}
	s.ignore, unreadable = pathList(repo, revision, ignorePath)
	return s, cmp.Or(err, unknownPreset, unreadable)
}

func (r request) readPolicy(repo *gitint.Repo, revision string) (p policy.Policy, exists bool, err error) {
	name := policy.Path
	if r.proposal != nil {
		name = r.proposal.policyPath
	}
	data, err := settingsFile(repo, revision, name)
	if data == nil && err == nil && name == policy.Path && r.policyFile == "" {
		if data, _ = settingsFile(repo, revision, misnamedPolicy); data != nil {
			p, _ = policy.Parse(misnamedPolicy, data)
			return p, true, fmt.Errorf("%s: rename it to policy.yaml", nameAt(revision, misnamedPolicy))
		}
	}
	if name = nameAt(revision, name); r.policyFile != "" {
		name = r.policyFile
		data, err = readInput("policy", name)
	}
	if data == nil || err != nil {
		return policy.Default(), false, err
	}
	p, err = policy.Parse(name, data)
	return p, true, err
}

// committedSettings stands in for settings that an agent has changed. If HEAD's are broken, the change may be what mends them.
func (r request) committedSettings(repo *gitint.Repo, changed settings) settings {
	committed, err := r.settings(repo, "HEAD")
	if err != nil {
		committed.policy = committed.policy.Tightened(changed.policy)
		if r.onInvalidPolicy == nil {
			r.onInvalidPolicy = warn
		}
		r.onInvalidPolicy(withFallback(err))
	}
	return committed
}

// withFallback adds to an error from settings what applies in the meantime.
func withFallback(err error) error {
	return fmt.Errorf("%w; using the committed policy, if any, and the safeguards that can be read", err)
}

func pathList(repo *gitint.Repo, revision, path string) (pathlist.List, error) {
	data, err := settingsFile(repo, revision, path)
	if err != nil {
		return nil, err
	}
	list, err := pathlist.Read(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", nameAt(revision, path), err)
	}
	return list, nil
}

func nameAt(revision, path string) string {
	if revision == "" {
		return path
	}
	return fmt.Sprintf("%s at %.7s", path, revision)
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
		if target, notLink := os.Readlink(path); notLink == nil {
			return nil, fmt.Errorf("%s: links to %s, which cannot be read", path, target)
		}
		return nil, err
	} else if !info.Mode().IsRegular() || info.Size() > largestInput {
		return nil, fmt.Errorf("%s: not a plain file of at most %d MiB", path, largestInput>>20)
	}
	return os.ReadFile(path)
}
