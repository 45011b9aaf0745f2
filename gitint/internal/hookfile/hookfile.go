// Package hookfile adds a block of shell to a git hook and takes it out again, without changing what the hook did before.
package hookfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// The lines around the block.
const (
	BlockStart = "# >>> orunmila >>>"
	BlockEnd   = "# <<< orunmila <<<"
)

const (
	ownHeader = "#!/bin/sh\n# Written by `orunmila install`.\n"
	// ownFolderFile is a file that says that install made the hooks folder.
	ownFolderFile = ".made-by-orunmila"
)

// ErrLeftAlone means that the block cannot be added to a hook without changing what that does.
var ErrLeftAlone = errors.New("was left alone")

// Add makes a hook run script first. One that is no plain shell script is moved aside, if it lies in the repository's ownDir.
func Add(path, script, ownDir string) (changed bool, err error) {
	if generated, isBehind := strings.CutSuffix(path, FrameworkSuffix); isBehind {
		if _, err := Remove(generated); err != nil { // a block there would run the script twice
			return false, err
		}
	}
	block := BlockStart + "\n" + script + "\n" + BlockEnd + "\n"
	if SourcedByHusky(path) {
		return addToHuskyFile(path, block)
	}
	return addToHookFile(path, block, filepath.Dir(path) == ownDir && !isLink(ownDir))
}

// RemoveFolders removes the folders that Add made, once the hooks are gone from dir.
func RemoveFolders(dir string) error {
	err := removeAsideFolder(dir)
	if os.Remove(filepath.Join(dir, ownFolderFile)) == nil {
		_ = os.Remove(dir) // it fails unless the folder is empty
	}
	return err
}

// addToHookFile puts the block at the top of a plain shell script. Any other hook is moved aside, if mayMove.
func addToHookFile(path, block string, mayMove bool) (changed bool, err error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		if dir := filepath.Dir(path); os.Mkdir(dir, 0o755) == nil {
			_ = os.WriteFile(filepath.Join(dir, ownFolderFile), nil, 0o644)
		}
		return true, os.WriteFile(path, []byte(ownHeader+block), 0o755)
	}
	data, err := os.ReadFile(path)
	if err != nil && !isLink(path) {
		return false, err
	}
	script := string(data)
	before, after, installed := cutBlock(script)
	_, renamed := renamedHook(path)
	switch {
	case isLink(path):
		if strings.Contains(script, block) && isRunnable(path) {
			return false, nil
		}
	case isRunnable(path) && (standsInFor(script) != "" || !renamed && !hasOtherNames(path) && takesBlock(before+after)):
		return putBlock(path, script, block)
	case installed:
		if _, err := Remove(path); err != nil {
			return false, err
		}
		_, err = addToHookFile(path, block, mayMove)
		return true, err
	}
	if !mayMove {
		return false, cannotJoin(path, "it is not a plain shell script, and its folder may be shared")
	}
	return true, moveAside(path, script, block)
}

// takesBlock is false for a script that hands its own text to another program, as one in two languages does.
func takesBlock(script string) bool {
	shebang, _, hasBody := strings.Cut(script, "\n")
	body := regexp.MustCompile(`(dirname|basename|readlink|realpath|echo|printf) [^)\n]*`).ReplaceAllString(script, "")
	return hasBody && isShell(shebang) && !regexp.MustCompile(`\$(0|\{0\})"?[\s)]`).MatchString(body)
}

func isShell(shebang string) bool {
	return strings.HasPrefix(shebang, "#!") && slices.ContainsFunc(strings.Fields(shebang[2:]), func(word string) bool {
		return slices.Contains([]string{"sh", "bash", "dash", "zsh", "ksh"}, filepath.Base(word))
	})
}

func putBlock(path, script, block string) (changed bool, err error) {
	before, after, found := cutBlock(script)
	if !found {
		before, after = cutPreamble(script)
	}
	if before+block+after == script {
		return false, nil
	}
	return true, overwrite(path, before+block+after)
}

// overwrite keeps the file's mode, even a read-only one.
func overwrite(path, content string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.Mode()&0o200 == 0 && os.Chmod(path, info.Mode()|0o200) == nil {
		defer func() { _ = os.Chmod(path, info.Mode()) }()
	}
	return os.WriteFile(path, []byte(content), 0)
}

// Remove undoes Add.
func Remove(path string) (changed bool, err error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	before, after, ok := cutBlock(string(data))
	if !ok {
		return false, err
	}
	rest := before + after
	name := standsInFor(rest)
	switch original, renamed := renamedHook(path); {
	case isLink(path):
	case name != "" && rest == standIn(name, ""):
		return true, moveBack(path, name)
	case renamed && strings.TrimSuffix(rest, renamedCall) == ownHeader:
		return true, os.Rename(original, path)
	case rest == "" || rest == ownHeader:
		return true, os.Remove(path)
	}
	return true, overwrite(path, rest)
}

// Hooks that are already installed may have the user's own beside them under a longer name, and end with this line.
const renamedCall = `exec "$0` + asideSuffix + `" "$@"` + "\n"

func renamedHook(path string) (original string, found bool) {
	original = strings.TrimSuffix(path, FrameworkSuffix) + asideSuffix
	if exists(path + asideSuffix) {
		original = path + asideSuffix
	}
	return original, exists(original)
}

// cutPreamble splits off the "#!" line, and the line with which husky 8 starts the script over again.
func cutPreamble(script string) (preamble, body string) {
	for line := range strings.Lines(script) {
		if !strings.HasSuffix(line, "\n") || !strings.HasPrefix(line, "#!") && !strings.Contains(line, "/_/husky.sh") {
			break
		}
		preamble += line
	}
	return preamble, script[len(preamble):]
}

func cutBlock(script string) (before, after string, found bool) {
	before, rest, _ := strings.Cut(script, BlockStart)
	_, rest, found = strings.Cut(rest, BlockEnd)
	_, after, _ = strings.Cut(rest, "\n")
	return before, after, found
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// hasOtherNames reports whether an edit to the file would reach another hook, or a file that is no hook.
func hasOtherNames(path string) bool {
	return isLink(path) || isHardLinked(path) || len(linksTo(path)) > 0
}

// linksTo returns the targets, as written, of the links by which other hooks lead to this one.
func linksTo(path string) (targets []string) {
	dir := filepath.Dir(path)
	for _, folder := range []string{dir, dir + asideSuffix} {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			target, err := os.Readlink(filepath.Join(folder, entry.Name()))
			if err == nil && entry.Name() != filepath.Base(path) && linkTarget(dir, target) == path {
				targets = append(targets, target)
			}
		}
	}
	return targets
}

// isRunnable asks for no execute bit on Windows, which has none.
func isRunnable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (info.Mode()&0o111 != 0 || filepath.Separator == '\\')
}

// linkTarget returns where a link in dir leads.
func linkTarget(dir, target string) string {
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(dir, target)
}
