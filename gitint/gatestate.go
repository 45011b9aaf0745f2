package gitint

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// What one hook leaves for a later one is kept in git's folder, which can be written wherever a commit can be made.
const (
	allowedFile = "orunmila-allowed"
	refusedFile = "orunmila-refused-push"
)

// Allowed returns the keys of the findings that commits were let through with.
func (r *Repo) Allowed() []string {
	data, _ := os.ReadFile(filepath.Join(r.CommonDir, allowedFile))
	return strings.Fields(string(data))
}

// Allow adds to those keys, and forgets the oldest. A key is one word.
func (r *Repo) Allow(keys []string) error {
	const mostKept = 5000
	if len(keys) == 0 {
		return nil
	}
	all := append(slices.DeleteFunc(r.Allowed(), func(key string) bool { return slices.Contains(keys, key) }), keys...)
	return os.WriteFile(filepath.Join(r.CommonDir, allowedFile), []byte(strings.Join(all[max(0, len(all)-mostKept):], "\n")+"\n"), 0o644)
}

// RefusedPush returns the last push that was refused. It has no tips if there was none.
func (r *Repo) RefusedPush() Push {
	data, _ := os.ReadFile(filepath.Join(r.CommonDir, refusedFile))
	tips, replaced, _ := strings.Cut(string(data), "\n")
	return Push{strings.Fields(tips), strings.Fields(replaced)}
}

// SetRefusedPush keeps a push, so that its findings can be found again.
func (r *Repo) SetRefusedPush(push Push) error {
	text := strings.Join(push.Tips, " ") + "\n" + strings.Join(push.Replaced, " ") + "\n"
	return os.WriteFile(filepath.Join(r.CommonDir, refusedFile), []byte(text), 0o644)
}

// RemoveGateState removes what Allow and SetRefusedPush wrote.
func (r *Repo) RemoveGateState() error {
	return errors.Join(os.RemoveAll(filepath.Join(r.CommonDir, allowedFile)), os.RemoveAll(filepath.Join(r.CommonDir, refusedFile)))
}
