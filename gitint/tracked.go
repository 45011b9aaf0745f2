package gitint

import (
	"path/filepath"
	"strings"
)

// Tracks reports whether the file that a path leads to is in the index.
func (r *Repo) Tracks(path string) bool {
	name := r.nameOf(path)
	return name != "" && r.revision(":0:"+name) != ""
}

// Committed reports whether HEAD's version of the file that a path leads to holds a text.
func (r *Repo) Committed(path, text string) bool {
	name := r.nameOf(path)
	if name == "" {
		return false
	}
	content, _ := r.FileAt("HEAD", name)
	return strings.Contains(string(content), text)
}

// Uncommitted returns git's names for those of the files that differ from HEAD and are not ignored.
func (r *Repo) Uncommitted(paths ...string) (names []string) {
	for _, path := range paths {
		if name := r.nameOf(path); name != "" {
			if status, _ := r.git("status", "--porcelain", "-uall", "--", name); status != "" {
				names = append(names, name)
			}
		}
	}
	return names
}

// nameOf follows links, and returns "" for a file outside the work tree.
func (r *Repo) nameOf(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	name, err := filepath.Rel(r.Root, path)
	if name = filepath.ToSlash(name); err != nil || !filepath.IsLocal(name) || strings.HasPrefix(name, ".git/") {
		return ""
	}
	return name
}
