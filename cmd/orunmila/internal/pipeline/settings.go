package pipeline

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/pathlist"
	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// settings is what a repository keeps in .orunmila.
type settings struct {
	policy policy.Policy
	ignore pathlist.List
}

func (s settings) options() reconcile.Options {
	return reconcile.Options{Checks: s.policy.Checks, Require: s.policy.Require, Ignores: s.ignore.Match}
}

const (
	ignorePath     = ".orunmila/ignore"
	misnamedPolicy = ".orunmila/policy.yml"
)

// readSettingsAt reads the policy and the ignore list at a revision, or in the work tree if that is "".
// Beside an error it returns what is to stand in for them.
func readSettingsAt(r Request, revision string) (s settings, err error) {
	s.policy, _, err = readPolicy(r, revision)
	if err != nil && revision == "" {
		if committed, exists, _ := readPolicy(r, "HEAD"); exists {
			s.policy = committed.Tightened(s.policy)
		}
	}
	s.policy.Waivers.PullRequestOf = r.PullRequestOf
	var unknownPreset, unreadable error
	if r.Preset != "" {
		s.policy, unknownPreset = s.policy.WithPreset(r.Preset)
	}
	s.ignore, unreadable = pathList(r.Repo, revision, ignorePath)
	return s, cmp.Or(err, unknownPreset, unreadable)
}

func readPolicy(r Request, revision string) (p policy.Policy, exists bool, err error) {
	name := policy.Path
	if r.Proposal != nil {
		name = r.Proposal.PolicyPath
	}
	data, err := settingsFile(r.Repo, revision, name)
	if data == nil && err == nil && name == policy.Path && r.PolicyFile == "" {
		if data, _ = settingsFile(r.Repo, revision, misnamedPolicy); data != nil {
			p, _ = policy.Parse(misnamedPolicy, data)
			return p, true, fmt.Errorf("%s: rename it to policy.yaml", nameAt(revision, misnamedPolicy))
		}
	}
	if name = nameAt(revision, name); r.PolicyFile != "" {
		name = r.PolicyFile
		data, err = console.ReadInput("policy", name)
	}
	if data == nil || err != nil {
		return policy.Default(), false, err
	}
	p, err = policy.Parse(name, data)
	return p, true, err
}

// committedSettings stands in for settings that an agent has changed. If HEAD's are broken, the change may be what mends them.
func committedSettings(r Request, changed settings) settings {
	committed, err := readSettingsAt(r, "HEAD")
	if err != nil {
		committed.policy = committed.policy.Tightened(changed.policy)
		if r.OnInvalidPolicy == nil {
			r.OnInvalidPolicy = console.Warn
		}
		r.OnInvalidPolicy(withFallback(err))
	}
	return committed
}

// withFallback adds to an error from readSettingsAt what applies in the meantime.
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
		data, err = readPlainFile(filepath.Join(repo.Root, path))
	default:
		data, err = repo.FileAt(revision, path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// readPlainFile refuses a pipe or a device, which could keep a hook waiting for ever.
func readPlainFile(path string) ([]byte, error) {
	if info, err := os.Stat(path); err != nil {
		if target, notLink := os.Readlink(path); notLink == nil {
			return nil, fmt.Errorf("%s: links to %s, which cannot be read", path, target)
		}
		return nil, err
	} else if !info.Mode().IsRegular() || info.Size() > console.LargestInput {
		return nil, fmt.Errorf("%s: not a plain file of at most %d MiB", path, console.LargestInput>>20)
	}
	return os.ReadFile(path)
}

// PolicyOf returns a work tree's policy, and the options for reconciling under it. Beside an error it returns what is to stand in.
func PolicyOf(repo *gitint.Repo) (policy.Policy, reconcile.Options, error) {
	s, err := readSettingsAt(Request{Repo: repo}, "")
	return s.policy, s.options(), err
}
