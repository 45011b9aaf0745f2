package gitint

import (
	"os"
	"path/filepath"
)

const originFile = "orunmila-origin"

// SaveOrigin notes where the work tree is, so that its record can follow it if it is moved.
func (r *Repo) SaveOrigin() error {
	return os.WriteFile(filepath.Join(r.GitDir, originFile), []byte(r.Origin()), 0o644)
}

// Origin returns the path under which the work tree's record is kept: where it
// was saved if it has moved since, and otherwise Root. A copy gets a record of its own.
func (r *Repo) Origin() string {
	saved, _ := os.ReadFile(filepath.Join(r.GitDir, originFile))
	if origin := string(saved); origin != r.Root && filepath.IsAbs(origin) {
		if !isWorkTree(origin) {
			return origin
		}
	}
	return r.Root
}

// ForgetOrigin undoes SaveOrigin, unless the work tree has moved and its record is found by that file alone.
func (r *Repo) ForgetOrigin() error {
	if r.Origin() != r.Root {
		return nil
	}
	return os.RemoveAll(filepath.Join(r.GitDir, originFile))
}
