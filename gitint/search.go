package gitint

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
)

// Holding returns the text files of a revision that hold a word, each as if it were new. With no revision it returns the
// work tree's version of those that hold it both there and in the index. It returns none for a word that is everywhere.
func (r *Repo) Holding(revision, word string) (files []diff.File) {
	const mostFiles = 100
	search := func(where ...string) []string {
		out, _ := r.git(slices.Concat([]string{"grep", "--no-color", "--no-recurse-submodules", "-zlIwF", "-e", word}, where)...)
		return nulFields(out) // git fails when it finds nothing
	}
	var names []string
	read := r.WorkFile
	if revision == "" {
		staged := search("--cached")
		names = slices.DeleteFunc(search(), func(name string) bool { return !slices.Contains(staged, name) })
	} else {
		names, read = search(revision, "--"), func(name string) ([]byte, error) { return r.FileAt(revision, name) }
	}
	if len(names) > mostFiles {
		return nil
	}
	for _, name := range names {
		if revision != "" {
			name = strings.TrimPrefix(name, revision+":")
		}
		if content, err := read(name); err == nil {
			files = append(files, diff.Compare(name, diff.Added, nil, content))
		}
	}
	return files
}
