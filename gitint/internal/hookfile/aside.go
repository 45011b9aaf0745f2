package hookfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A hook that cannot be edited moves to a twin of the hooks folder, at the same depth. There it has its own name,
// its relative links hold, and links to its siblings lie beside it.
const asideSuffix = ".before-orunmila"

const (
	standInStart = ownHeader + "orunmila_stands_in_for="
	standInBody  = `
# That hook is now in the folder named below. It runs there, beside links to the files of this one.
orunmila_aside=$(CDPATH= cd -- "$(dirname -- "$0")" && pwd)` + asideSuffix + `
orunmila_run() {
	(
		cd "$orunmila_aside" || exit
		hooks=../$(basename "$orunmila_aside" ` + asideSuffix + `)
		for name in * .[!.]*; do
			[ ! -L "./$name" ] || [ -e "$hooks/$name" ] || [ -L "$hooks/$name" ] || rm -f "./$name"
		done
		for file in "$hooks"/* "$hooks"/.[!.]*; do
			name=./${file##*/}
			if [ -L "$file" ] && { [ -L "$name" ] || [ ! -e "$name" ]; }; then
				[ "$(readlink "$name")" = "$(readlink "$file")" ] || ln -sfn -- "$(readlink "$file")" "$name"
			elif [ -e "$file" ] && [ ! -e "$name" ] && [ ! -L "$name" ]; then
				ln -s "$file" "$name"
			fi
		done
	)
	[ -x "$orunmila_aside/$orunmila_stands_in_for" ] || exit 0
	exec "$orunmila_aside/$orunmila_stands_in_for" "$@"
}
if [ -L "$0" ]; then # another hook is a link to this one
	orunmila_stands_in_for=${0##*/}
	orunmila_run "$@"
fi
`
)

func standIn(name, block string) string {
	return standInStart + name + standInBody + block + `orunmila_run "$@"` + "\n"
}

// standsInFor returns the name of the hook that a script runs from aside, or "". A hook manager may have renamed the script.
func standsInFor(script string) string {
	rest, ok := strings.CutPrefix(script, standInStart)
	if name, _, _ := strings.Cut(rest, "\n"); ok {
		return name
	}
	return ""
}

func cannotJoin(path, why string) error {
	return fmt.Errorf("%s %w: %s", path, ErrLeftAlone, why)
}

func moveAside(path, script, block string) error {
	name := filepath.Base(path)
	aside := filepath.Join(filepath.Dir(path)+asideSuffix, name)
	earlier, _ := os.ReadFile(aside)
	switch {
	case regexp.MustCompile(`\bfind\s+["']?\$`).MatchString(script):
		return cannotJoin(path, "it may look for its siblings with find, which would miss them if it were moved")
	case slices.ContainsFunc(linksTo(path), func(target string) bool { return filepath.Clean(target) != name }):
		return cannotJoin(path, "another hook links to it by a path")
	case exists(aside) && !isLink(aside) && string(earlier) != script:
		return fmt.Errorf("%s is in the way; merge it into %s or remove it", aside, path)
	}
	if err := os.MkdirAll(filepath.Dir(aside), 0o755); err != nil {
		return err
	}
	_ = os.Remove(aside) // a rename does nothing between two hard links to one file
	if err := os.Rename(path, aside); err != nil {
		return err
	}
	if err := os.WriteFile(path, []byte(standIn(name, block)), 0o755); err != nil {
		return errors.Join(err, os.Rename(aside, path))
	}
	return nil
}

func moveBack(path, name string) error {
	dir := filepath.Dir(path)
	aside := filepath.Join(dir+asideSuffix, name)
	if target, _ := os.Readlink(aside); !exists(aside) || linkTarget(dir+asideSuffix, target) == filepath.Join(dir, name) {
		return os.Remove(path) // the user has deleted their hook
	}
	return os.Rename(aside, path)
}

// removeAsideFolder does so once no hook runs from it. What a hook wrote beside itself goes to the hooks folder.
func removeAsideFolder(dir string) error {
	hooks, _ := os.ReadDir(dir)
	inUse := slices.ContainsFunc(hooks, func(hook os.DirEntry) bool {
		if !hook.Type().IsRegular() {
			return false
		}
		script, _ := os.ReadFile(filepath.Join(dir, hook.Name()))
		return standsInFor(string(script)) != ""
	})
	entries, err := os.ReadDir(dir + asideSuffix)
	if inUse || err != nil {
		return nil
	}
	for _, entry := range entries {
		if from, to := filepath.Join(dir+asideSuffix, entry.Name()), filepath.Join(dir, entry.Name()); isLink(from) {
			_ = os.Remove(from)
		} else if !exists(to) {
			_ = os.Rename(from, to)
		}
	}
	if os.Remove(dir+asideSuffix) != nil {
		return fmt.Errorf("%s holds earlier versions of files in %s; delete it if you do not need them", dir+asideSuffix, dir)
	}
	return nil
}
