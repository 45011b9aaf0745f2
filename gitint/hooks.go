package gitint

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/gitint/internal/hookfile"
)

// The lines around ours in a hook.
const (
	BlockStart = hookfile.BlockStart
	BlockEnd   = hookfile.BlockEnd
)

// ErrHookLeftAlone means that the gate cannot be added to the user's hook without changing what that does.
var ErrHookLeftAlone = hookfile.ErrLeftAlone

func (r *Repo) hooksDir() string { return filepath.Join(r.CommonDir, "hooks") }

// HookPath returns the file that holds the user's own lines for a stage such as "pre-commit". That is the
// file which git runs, unless husky, prek or the pre-commit framework owns that one and runs another from it.
func (r *Repo) HookPath(stage string) (string, error) {
	own := r.hooksDir()
	configured, _ := r.git("config", "--type=path", "core.hooksPath")
	if dir := resolve(r.Root, configured); configured != "" && dir != own {
		if path, ok := r.huskyFile(dir, stage); ok {
			return path, nil
		}
		return hookfile.Own(filepath.Join(dir, stage)), fmt.Errorf("core.hooksPath is set to %s", strings.TrimSpace(configured))
	}
	return hookfile.Own(filepath.Join(own, stage)), nil
}

// huskyFile finds nothing in a work tree where husky has not been set up, since git runs no hook there.
func (r *Repo) huskyFile(hooksDir, stage string) (string, bool) {
	if !strings.HasPrefix(hooksDir, r.Root+string(filepath.Separator)) {
		return "", false
	}
	if _, err := os.Stat(filepath.Join(hooksDir, "_", "husky.sh")); err == nil { // husky 8 and before
		return filepath.Join(hooksDir, stage), true
	}
	path := filepath.Join(filepath.Dir(hooksDir), stage)
	return path, filepath.Base(hooksDir) == "_" && hookfile.SourcedByHusky(path)
}

// InstallHook makes the stage's hook run the shell lines in script first, and
// then whatever it ran before. It reports whether it changed anything.
func (r *Repo) InstallHook(stage, script string) (path string, changed bool, err error) {
	if path, err = r.HookPath(stage); err != nil {
		return path, false, err
	}
	changed, err = hookfile.Add(path, script, r.hooksDir())
	return path, changed, err
}

// UninstallHook undoes InstallHook, and reports whether there was anything to undo.
// With keepShared, it spares the hooks that all work trees share, and with keepCommitted those that a team does.
func (r *Repo) UninstallHook(stage string, keepShared, keepCommitted bool) (path string, changed bool, err error) {
	dir := r.hooksDir()
	path = filepath.Join(dir, stage)
	var places []string
	if !keepShared {
		places = []string{path, path + hookfile.FrameworkSuffix}
	}
	// A hook manager may have come or gone since.
	for _, husky := range []string{filepath.Join(r.Root, ".husky", stage), r.huskyHook(stage)} {
		if husky != "" {
			places = append(places, husky)
		}
	}
	for _, place := range places {
		if keepCommitted && r.Committed(place, BlockStart) {
			continue
		}
		removed, failure := hookfile.Remove(place)
		if err = errors.Join(err, failure); removed {
			path, changed = place, true
		}
	}
	return path, changed, err
}

func (r *Repo) huskyHook(stage string) string {
	if path, err := r.HookPath(stage); err == nil && filepath.Dir(path) != r.hooksDir() {
		return path
	}
	return ""
}

// RemoveHookFolders removes the folders that InstallHook made, once the hooks are gone.
func (r *Repo) RemoveHookFolders() error { return hookfile.RemoveFolders(r.hooksDir()) }

// WillRun reports whether the file that HookPath returned is in a state to be run.
func WillRun(hookPath string) bool { return hookfile.WillRun(hookPath) }

// RunScript runs shell lines in the shell that git has for hooks, which on Windows is not on the PATH. It returns what they print.
func (r *Repo) RunScript(script, input string) string {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	cmd := r.command(ctx, "-c", "alias.orunmila-script=!sh -c", "orunmila-script", script, "hook")
	cmd.Stdin = strings.NewReader(input)
	output, _ := cmd.CombinedOutput()
	return string(output)
}
