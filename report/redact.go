package report

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/pathlist"
	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/reconcile"
	"github.com/orunmila-dev/orunmila/report/internal/mask"
)

// RedactOptions say what a Redactor hides besides secrets.
type RedactOptions struct {
	// Homes are the folders to write as ~.
	Homes []string
	// Paths are hidden, and so are the contents of their files.
	Paths pathlist.List
	// Sessions and Files teach it the names of hidden files, so that it knows them out of context.
	Sessions []event.Session
	Files    []diff.File
}

// Redactor makes copies that are safe to share, and keeps count of what it hid. It is not safe for concurrent use.
type Redactor struct{ masker *mask.Masker }

// NewRedactor returns a Redactor. Whatever the options, it masks the secrets that a text gives away by itself.
// Those that only the rest of the record gives away are left to reconcile's MaskSecrets.
func NewRedactor(options RedactOptions) *Redactor {
	return &Redactor{mask.New(options.Homes, options.Paths, options.Sessions, options.Files)}
}

// Text redacts a piece of text.
func (r *Redactor) Text(text string) string { return r.masker.Text(text) }

// Hides reports whether a path is hidden.
func (r *Redactor) Hides(path string) bool { return r.masker.Hides(path) }

// Hidden says what has been hidden so far, such as "2 secrets and the home folder", or returns "".
func (r *Redactor) Hidden() string {
	var parts []string
	tally := r.masker.Tally()
	if tally.Secrets > 0 {
		parts = append(parts, counted(tally.Secrets, "secret"))
	}
	if tally.Paths > 0 {
		parts = append(parts, counted(tally.Paths, "redacted path"))
	}
	if tally.Home {
		parts = append(parts, "the home folder")
	}
	return inProse(parts)
}

// Count adds what another Redactor has hidden to this one's count.
func (r *Redactor) Count(other *Redactor) { r.masker.Count(other.masker) }

// Files redacts a diff. A hidden file keeps neither its name nor its lines.
func (r *Redactor) Files(files []diff.File) []diff.File { return mapped(files, r.masker.File) }

// Verdict redacts everything in a verdict.
func (r *Redactor) Verdict(v policy.Verdict) policy.Verdict {
	v.Policy, v.Coverage, v.Files = r.Text(v.Policy), r.coverage(v.Coverage), r.Files(v.Files)
	v.Repository, v.Findings = r.Text(v.Repository), mapped(v.Findings, r.finding)
	v.Facts.Loosened = mapped(v.Facts.Loosened, func(l reconcile.Loosening) reconcile.Loosening {
		l.Path = r.masker.Path(l.Path)
		return l
	})
	v.Turns = mapped(v.Turns, func(t reconcile.Turn) reconcile.Turn {
		t.Source, t.Prompt, t.Messages = r.source(t.Source), r.Text(t.Prompt), mapped(t.Messages, r.Text)
		return t
	})
	return v
}

func (r *Redactor) finding(f reconcile.Finding) reconcile.Finding {
	r.texts(&f.Quote, &f.Summary, &f.Next, &f.Resolution)
	if strings.Contains(f.Quote, mask.Redacted) || slices.ContainsFunc(f.Paths, r.Hides) {
		f.Reasoning = []string{"the steps are left out, since they may quote something hidden"}
	}
	f.Source, f.Reasoning, f.Evidence = r.source(f.Source), mapped(f.Reasoning, r.Text), mapped(f.Evidence, r.evidence)
	f.Paths = slices.Compact(mapped(f.Paths, r.masker.Path))
	return f
}

func (r *Redactor) evidence(e reconcile.Evidence) reconcile.Evidence {
	switch {
	case r.Hides(e.Path):
		e.Command, _ = r.masker.Call(e.Command, "", "")
		e.Output, e.Line, e.OldLine = "", 0, 0
	case e.Kind == "call":
		e.Command, e.Output = r.masker.Call(e.Command, "", e.Output)
	default: // a run's output is its tally, which stays even if the command names a hidden file
		_, e.Output = r.masker.Call("", "", e.Output)
		e.Command = r.Text(e.Command)
	}
	e.Lines, e.Path, e.Subagent = r.masker.Lines(e.Path, e.Lines), r.masker.Path(e.Path), r.Text(e.Subagent)
	return e
}

func (r *Redactor) source(s reconcile.Source) reconcile.Source {
	s.Description = r.Text(s.Description)
	return s
}

func (r *Redactor) coverage(c reconcile.Coverage) reconcile.Coverage {
	c.Change, c.Descriptions, c.TestReports = r.Text(c.Change), mapped(c.Descriptions, r.Text), mapped(c.TestReports, r.masker.Path)
	c.Receipts = mapped(c.Receipts, r.Text)
	c.BlindSpots = mapped(c.BlindSpots, func(spot reconcile.BlindSpot) reconcile.BlindSpot {
		spot.Detail, _ = r.masker.Call(spot.Detail, "", "")
		spot.Source = r.source(spot.Source)
		return spot
	})
	return c
}

func (r *Redactor) texts(texts ...*string) {
	for _, text := range texts {
		*text = r.Text(*text)
	}
}

// mapped keeps nil and empty apart, as JSON does.
func mapped[T any](items []T, change func(T) T) []T {
	items = slices.Clone(items)
	for i, item := range items {
		items[i] = change(item)
	}
	return items
}

// inProse reads "a, b and c".
func inProse(parts []string) string {
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], ", ") + " and " + parts[last]
	}
	return strings.Join(parts, "")
}
