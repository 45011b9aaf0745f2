package policy

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile"
)

// Waivers says how a finding may be waived in CI.
type Waivers struct {
	// Label waives a pull request's errors. With LabelOnly, a line in its description waives nothing.
	Label     string
	LabelOnly bool
	// PullRequestOf returns the pull request that a finding came with. It is nil outside CI.
	PullRequestOf func(reconcile.Finding) PullRequest
}

// PullRequest is what may hold a waiver.
type PullRequest struct {
	Description string
	Labels      []string
	// AddedBy names who added a label, or the line for a finding's id, where that is known.
	AddedBy map[string]string
}

// waive accepts a finding that has its level, if its pull request says so.
func (w Waivers) waive(f *reconcile.Finding) {
	if w.PullRequestOf == nil || rank(f.Level) < rank(reconcile.Warning) {
		return
	}
	pr := w.PullRequestOf(*f)
	accept := func(means, key, reason string) {
		if who := pr.AddedBy[key]; who != "" {
			means += ", which " + who + " added"
		}
		f.State, f.Level, f.Resolution = reconcile.Acknowledged, reconcile.None, "waived by "+means+reason
	}
	lines := reconcile.Waivers(pr.Description)
	line := slices.IndexFunc(lines, func(each reconcile.Waiver) bool { return each.ID == f.ID && each.Reason != "" })
	label := slices.IndexFunc(pr.Labels, func(name string) bool { return strings.EqualFold(name, w.Label) })
	switch {
	case line >= 0 && !w.LabelOnly:
		accept("a line in the description", f.ID, ": "+lines[line].Reason)
	case label >= 0 && f.Level == reconcile.Error:
		accept(`the label "`+pr.Labels[label]+`"`, pr.Labels[label], "")
	}
}
