package gitint

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	blockStart    = "# >>> orunmila >>>\n"
	blockEnd      = "# <<< orunmila <<<\n"
	ownHeader     = "#!/bin/sh\n# Written by `orunmila install`.\n"
	chainedSuffix = ".before-orunmila"
	chainedCall   = `exec "$0` + chainedSuffix + `" "$@"` + "\n"
)

// ErrHooksManaged means that core.hooksPath sends git to a folder that is not ours to edit.
var ErrHooksManaged = errors.New("core.hooksPath is set")

// HookPath returns the file that git runs at a stage such as "pre-commit".
func (r *Repo) HookPath(stage string) (string, error) {
	own := filepath.Join(r.CommonDir, "hooks")
	if configured, _ := r.git("config", "--type=path", "core.hooksPath"); configured != "" {
		if dir := resolve(r.Root, configured); dir != own {
			return filepath.Join(dir, stage), fmt.Errorf("%w to %s", ErrHooksManaged, strings.TrimSpace(configured))
		}
	}
	return filepath.Join(own, stage), nil
}

// InstallHook makes the stage's hook run the shell lines in script first, and
// then whatever it ran before. It reports whether it changed anything.
func (r *Repo) InstallHook(stage, script string) (path string, changed bool, err error) {
	if path, err = r.HookPath(stage); err != nil {
		return path, false, err
	}
	block := blockStart + script + "\n" + blockEnd
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return path, false, err
		}
		return path, true, os.WriteFile(path, []byte(ownHeader+block), 0o755)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return path, false, err
	}
	old := string(data)
	shebang, body, hasBody := strings.Cut(old, "\n")
	updated := shebang + "\n" + block + body
	if before, after, ok := cutBlock(old); ok {
		if updated = before + block + after; updated == old && runnable(info) {
			return path, false, nil
		}
	} else if !info.Mode().IsRegular() || !runnable(info) || !hasBody || !isShell(shebang) {
		// A link's target or another language's script is not ours to edit, and a disabled hook stays disabled.
		if _, err := os.Lstat(path + chainedSuffix); err == nil {
			return path, false, fmt.Errorf("%s is in the way; merge it into %s or remove it", path+chainedSuffix, path)
		}
		if err := os.Rename(path, path+chainedSuffix); err != nil {
			return path, false, err
		}
		if updated = ownHeader + block; runnable(info) {
			updated += chainedCall
		}
	}
	if err := os.WriteFile(path, []byte(updated), 0o755); err != nil {
		return path, false, err
	}
	return path, true, os.Chmod(path, info.Mode().Perm()&0o755|0o100)
}

// UninstallHook undoes InstallHook, and reports whether there was anything to undo.
func (r *Repo) UninstallHook(stage string) (path string, changed bool, err error) {
	path = filepath.Join(r.CommonDir, "hooks", stage)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return path, false, nil
	}
	before, after, ok := cutBlock(string(data))
	if !ok {
		return path, false, err
	}
	if rest := before + after; strings.TrimSuffix(rest, chainedCall) != ownHeader {
		return path, true, os.WriteFile(path, []byte(rest), 0o755)
	}
	if _, err := os.Lstat(path + chainedSuffix); err == nil {
		return path, true, os.Rename(path+chainedSuffix, path)
	}
	return path, true, os.Remove(path)
}

func cutBlock(script string) (before, after string, found bool) {
	before, rest, _ := strings.Cut(script, blockStart)
	_, after, found = strings.Cut(rest, blockEnd)
	return before, after, found
}

// runnable is always true on Windows, which has no execute bit.
func runnable(info fs.FileInfo) bool { return info.Mode()&0o111 != 0 || filepath.Separator == '\\' }

func isShell(shebang string) bool {
	return strings.HasPrefix(shebang, "#!") && slices.ContainsFunc(strings.Fields(shebang[2:]), func(word string) bool {
		return slices.Contains([]string{"sh", "bash", "dash", "zsh", "ksh"}, filepath.Base(word))
	})
}
