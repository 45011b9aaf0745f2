package event

import (
	"path"
	"strings"
)

// IsAbs knows both kinds of absolute path, since a transcript may come from another system.
func IsAbs(name string) bool {
	hasDrive := len(name) > 2 && name[1] == ':' && (name[2] == '/' || name[2] == '\\')
	return strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~") || hasDrive
}

// Relative returns name, seen from dir, as a path below one of the roots, or else as an absolute path.
// The roots are spellings of one folder.
func Relative(name, dir string, roots ...string) string {
	if name == "" {
		return ""
	}
	if name = slashed(name); IsAbs(name) {
		name = path.Clean(name)
	} else {
		name = path.Join(slashed(dir), name)
	}
	for _, root := range roots {
		root = slashed(root)
		name := spelledLike(root, name)
		if name == root {
			return "."
		}
		if inside, ok := strings.CutPrefix(name, root); ok && root != "" && inside[0] == '/' {
			return inside[1:]
		}
	}
	return name
}

// Inside reports whether name is root or lies below it.
func Inside(name, root string) bool { return !IsAbs(Relative(name, "", root)) }

// spelledLike rewrites ~/x, and Git Bash's /c/x, in the way that root spells them.
func spelledLike(root, name string) string {
	switch {
	case strings.HasPrefix(name, "~/") && (strings.HasPrefix(root, "/home/") || strings.HasPrefix(root, "/Users/")):
		parts := strings.SplitN(root, "/", 4)
		return "/" + parts[1] + "/" + parts[2] + name[1:]
	case len(root) > 2 && root[1] == ':' && len(name) > 2 && (name[0] == '/' && name[2] == '/' || name[1] == ':'):
		if drive := strings.Trim(name[:2], "/:"); strings.EqualFold(drive, root[:1]) {
			return root[:2] + name[2:]
		}
	}
	return name
}

func slashed(name string) string {
	if len(name) > 2 && name[1] == ':' {
		return strings.ReplaceAll(name, `\`, "/")
	}
	return name
}

// Relativize rewrites the paths that an agent reported. It must run only once on an event.
func (e *Event) Relativize(roots ...string) {
	// On Windows, a shell tool that is not named after bash starts PowerShell.
	onWindows := len(roots) > 0 && len(roots[0]) > 2 && roots[0][1] == ':'
	e.PowerShell = e.Kind == Command && onWindows && !e.ByPerson && !strings.EqualFold(e.Tool, "bash") && e.Tool != "Monitor"
	if e.Kind == Read || e.Kind == Write {
		e.Target = Relative(e.Target, e.Dir, roots...)
	}
	for i := range e.Changes {
		change := &e.Changes[i]
		change.Path, change.OldPath = Relative(change.Path, e.Dir, roots...), Relative(change.OldPath, e.Dir, roots...)
	}
	e.Dir = Relative(e.Dir, "", roots...)
}
