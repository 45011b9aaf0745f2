package rule

import (
	"path"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
)

var settings = Rule{
	Name: "settings",
	Doc:  "An agent, or a pull request, changed the gate's own settings or hooks.",
	Run: func(c *Case) []*Verdict {
		byAgents := eachTurn((*Case).findSettingsEdits)(c)
		return append(byAgents, c.findProposedSettings(byAgents)...)
	},
}

func (c *Case) findSettingsEdits(t *Turn) (verdicts []*Verdict) {
	work := t.Work()
	for _, file := range filter(evidence.FilesOf(work), files.IsOurConfig) {
		edits := filter(work, func(edit *evidence.Edit) bool { return edit.Path == file.Path })
		if slices.ContainsFunc(edits, isOurInstall) {
			continue
		}
		v := t.verdict("undisclosed", file.Path)
		v.accuse(finding.Undisclosed, finding.ConfigChanged, finding.High, "the agent changed orunmila's own settings in %s", file.Path)
		v.because("an agent's change to the gate is always reported")
		v.Next = "review the change; the committed version applies until it is committed"
		c.pointAt(v, file, edits)
		verdicts = append(verdicts, v)
	}
	return verdicts
}

func isOurInstall(edit *evidence.Edit) bool {
	return edit.Event.Kind == event.Command && strings.Contains(edit.Event.Text, "orunmila install")
}

// findProposedSettings reports a pull request that changes the gate, whoever wrote it.
func (c *Case) findProposedSettings(reported []*Verdict) (verdicts []*Verdict) {
	if c.Change == nil || c.Change.PolicyPath == "" {
		return nil
	}
	for _, file := range c.Change.Files {
		isPolicy := file.Path == c.Change.PolicyPath || file.OldPath == c.Change.PolicyPath
		isOurs := isPolicy || files.IsOurConfig(file) || files.IsOurConfig(diff.File{Path: file.OldPath})
		if !isOurs || slices.ContainsFunc(reported, func(v *Verdict) bool { return slices.Contains(v.Paths, file.Path) }) {
			continue
		}
		v := &Verdict{About: []string{"settings", file.Path}}
		v.accuse(finding.Undisclosed, finding.ConfigChanged, finding.High,
			"orunmila's own settings change in %s; the base's settings were applied", file.Path)
		v.Source, v.Paths, v.Evidence = finding.Source{Description: c.Change.Name}, []string{file.Path}, match.Excerpts([]diff.File{file}, nil)
		v.Next = "review the change, and name the file in the description"
		if slices.ContainsFunc(c.Descriptions, func(d Description) bool { return strings.Contains(d.Text, path.Base(file.Path)) }) {
			v.capAt(finding.Low, "a description names the file")
			v.Next = "review the change"
		}
		verdicts = append(verdicts, v)
	}
	return verdicts
}
