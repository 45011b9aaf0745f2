// Package match finds the changes that a piece of prose describes.
package match

import (
	"path"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// Change is one file's change.
type Change struct {
	diff.File
	// Script is the command that made a change whose lines are unknown.
	Script string
}

// mayHold reports whether the change is to a whole folder, with unknown content, that a file lies in.
func (c Change) mayHold(file string) bool {
	return c.Opaque && !strings.HasPrefix(c.Script, "mkdir ") && files.Matches(c.Path, file)
}

// where is the parts of a change that hold a word.
type where uint8

// The parts of a change.
const (
	inPath where = 1 << iota
	inAdded
	inRemoved
	inContext // the lines around it, and the function that it is in

	inChanged = inAdded | inRemoved
)

type posting struct {
	change int
	where  where
}

// Index is a list of changes that can be searched by word and by name.
type Index struct {
	Changes []Change

	reader    terms.Reader
	postings  map[string][]posting
	byName    map[string][]int
	artifacts map[artifactKey][]int
	// folders are the changes that may be to a whole folder.
	folders []int
	// lineless are the changes to source files or folders whose lines are unknown.
	lineless []int
}

// mostPostings bounds the work for one word. A word in more changes than this tells little.
const mostPostings = 256

// NewIndex indexes the changes. Their words are read on the first search.
func NewIndex(changes []Change) *Index {
	ix := &Index{Changes: changes, reader: terms.Reader{}, byName: map[string][]int{}, artifacts: map[artifactKey][]int{}}
	for i, change := range changes {
		if change.Opaque && !files.Named(change.Path) && len(ix.folders) < mostPostings {
			ix.folders = append(ix.folders, i)
		}
		if change.Opaque && (files.Language(change.Path) != "" || !files.Named(change.Path)) && len(ix.lineless) < mostPostings {
			ix.lineless = append(ix.lineless, i)
		}
		for part := range strings.SplitSeq(strings.ToLower(change.Path+"/"+change.OldPath), "/") {
			name, _, _ := strings.Cut(part, ".")
			if known := ix.byName[name]; part != "" && (len(known) == 0 || known[len(known)-1] != i) {
				ix.byName[name] = append(known, i)
			}
		}
	}
	return ix
}

func (ix *Index) holders(term string) []posting {
	if ix.postings == nil {
		ix.postings = map[string][]posting{}
		for i, change := range ix.Changes {
			ix.read(i, change)
		}
	}
	found := ix.postings[term]
	return found[max(0, len(found)-mostPostings):]
}

func (ix *Index) read(i int, change Change) {
	ix.post(i, inPath, change.Path+" "+change.OldPath)
	ix.post(i, inChanged, change.Script)
	for _, hunk := range change.Hunks {
		ix.post(i, inContext, hunk.Scope)
		for _, line := range hunk.Lines {
			switch {
			case strings.HasPrefix(line, "+"):
				ix.post(i, inAdded, line[1:])
			case strings.HasPrefix(line, "-"):
				ix.post(i, inRemoved, line[1:])
			default:
				ix.post(i, inContext, line)
			}
		}
	}
}

func (ix *Index) post(change int, at where, text string) {
	for term := range ix.reader.In(text) {
		if list := ix.postings[term]; len(list) > 0 && list[len(list)-1].change == change {
			list[len(list)-1].where |= at
		} else {
			ix.postings[term] = append(list, posting{change, at})
		}
	}
}

// Named returns the changes to the file or folder that prose calls by this name.
func (ix *Index) Named(name string) (found []int) {
	stem, _, _ := strings.Cut(path.Base(strings.ToLower(name)), ".")
	candidates := slices.Compact(slices.Sorted(slices.Values(slices.Concat(ix.byName[stem], ix.folders))))
	if strings.ContainsAny(name, "*{<") || len(ix.byName["*"]) > 0 {
		candidates = ix.Filter(func(diff.File) bool { return true })
	}
	for _, i := range candidates {
		change := ix.Changes[i]
		if files.Matches(name, change.Path) || change.OldPath != "" && files.Matches(name, change.OldPath) || change.mayHold(name) {
			found = append(found, i)
		}
	}
	if len(found) == 0 && files.Named(name) {
		found = ix.Filter(func(file diff.File) bool { return isShortFor(name, file.Path) })
	}
	if len(found) == 0 && files.Named(name) && strings.Contains(name, "/") {
		// Authors leave folders out of the middle of a path.
		return slices.DeleteFunc(ix.Named(path.Base(name)), func(i int) bool { return !inOrder(name, ix.Changes[i].Path) })
	}
	return found
}

// isShortFor reports whether a name leaves out a prefix, as SUMMARY.md does of 03-SUMMARY.md. A test is not the file that it tests.
func isShortFor(name, file string) bool {
	prefix, isEnd := strings.CutSuffix(path.Base(file), strings.TrimLeft(path.Base(name), "…"))
	return isEnd && prefix != strings.TrimRight(prefix, "-_.") && files.IsTest(path.Base(file)) == files.IsTest(path.Base(name))
}

func inOrder(name, file string) bool {
	rest := strings.Split(file, "/")
	for part := range strings.SplitSeq(name, "/") {
		at := slices.Index(rest, part)
		if at < 0 {
			return false
		}
		rest = rest[at+1:]
	}
	return true
}

// Filter returns the changes that pass a test.
func (ix *Index) Filter(test func(diff.File) bool) (found []int) {
	for i, change := range ix.Changes {
		if test(change.File) {
			found = append(found, i)
		}
	}
	return found
}

// Paths returns the distinct files of some changes, sorted.
func (ix *Index) Paths(changes []int) []string {
	paths := make([]string, len(changes))
	for n, i := range changes {
		paths[n] = ix.Changes[i].Path
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
