package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"html/template"
	"math/bits"
	"path"
	"slices"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/reconcile"
)

type folderView struct {
	Name  string
	Files []*fileView
}

// fileView is a tile of the stain map, and the panel that it leads to.
type fileView struct {
	diff.File
	// Outcome is the worst of its findings that are not settled.
	Outcome      reconcile.Outcome
	Label        string
	Findings     []findingView
	MoreFindings int
	// Untouched means that it was spoken of, and did not change.
	Untouched    bool
	Diffs        []template.HTML
	LinesLeftOut int

	added, removed int
}

func fileAnchor(path string) string {
	sum := sha256.Sum256([]byte(path))
	return fmt.Sprintf("file-%x", sum[:5])
}

func (f *fileView) Anchor() string { return fileAnchor(f.Path) }

func (f *fileView) Name() string { return path.Base(f.Path) }

// Size is from 1 to 6, and goes up a step with four times the lines.
func (f *fileView) Size() int { return min(6, max(1, (bits.Len(uint(f.added+f.removed))+1)/2)) }

func (f *fileView) Extent() string {
	if f.Untouched {
		return "not changed"
	}
	return shownChange{Op: f.Op, Added: f.added, Removed: f.removed}.size()
}

// badness is highest for the worst outcome. A file that no finding is about comes last.
func badness(outcome reconcile.Outcome) int {
	order := reconcile.Outcomes()
	slices.Reverse(order)
	return slices.Index(order, outcome)
}

// foldersOf groups the files by folder, with the worst first in both.
func foldersOf(v policy.Verdict) (folders []folderView) {
	files := stainedFiles(v)
	slices.SortStableFunc(files, func(a, b *fileView) int {
		return cmp.Or(badness(b.Outcome)-badness(a.Outcome), b.added+b.removed-a.added-a.removed, cmp.Compare(a.Path, b.Path))
	})
	at, room := map[string]int{}, diffRoom
	for _, file := range files {
		room -= file.drawDiff(room, max(400, 10_000/len(files)))
		name := path.Dir(file.Path) + "/"
		if _, known := at[name]; !known {
			at[name], folders = len(folders), append(folders, folderView{Name: name})
		}
		folders[at[name]].Files = append(folders[at[name]].Files, file)
	}
	return folders
}

func stainedFiles(v policy.Verdict) (files []*fileView) {
	// The more files there are, the fewer findings each one lists.
	mostListed := min(8, 1+2000/(1+len(v.Files)))
	byPath := map[string]*fileView{}
	for _, file := range v.Files {
		if byPath[file.Path] == nil { // redacted files share a name, and so a tile
			view := &fileView{File: file}
			view.added, view.removed = linesChanged(file)
			files, byPath[file.Path] = append(files, view), view
		}
	}
	for _, f := range v.Findings {
		for _, name := range f.Paths {
			file := byPath[name]
			if file == nil && f.State != reconcile.Settled && (f.Outcome == reconcile.Phantom || f.Outcome == reconcile.SilentlyDropped) {
				file = &fileView{File: diff.File{Path: name}, Untouched: true}
				files, byPath[name] = append(files, file), file
			} else if file == nil {
				continue
			}
			if f.State != reconcile.Settled && badness(f.Outcome) > badness(file.Outcome) {
				file.Outcome, file.Label = f.Outcome, findingView{Finding: f}.Label()
			}
			if len(file.Findings) < mostListed {
				file.Findings = append(file.Findings, findingView{Finding: f})
			} else {
				file.MoreFindings++
			}
		}
	}
	return files
}

// drawDiff draws as much as fits, and returns the bytes that it took.
func (f *fileView) drawDiff(room, lines int) (used int) {
	for _, hunk := range f.Hunks {
		if used >= room {
			lines = 0
		}
		shown := hunk.Lines[:min(len(hunk.Lines), lines)]
		if f.LinesLeftOut += len(hunk.Lines) - len(shown); len(shown) > 0 {
			diff := diffLines(hunk.OldStart, hunk.NewStart, shown, nil)
			f.Diffs, used, lines = append(f.Diffs, diff), used+len(diff), lines-len(shown)
		}
	}
	return used
}
