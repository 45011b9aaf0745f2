package reconcile

import (
	"path"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
)

// findSettingsChanges reports a pull request that changes the gate, whoever wrote it.
func (j *judge) findSettingsChanges() {
	if j.Change == nil || j.Change.PolicyPath == "" {
		return
	}
	for _, file := range j.Change.Files {
		before := gitint.File{Path: file.OldPath}
		if !files.IsOurConfig(file) && !files.IsOurConfig(before) && file.Path != j.Change.PolicyPath && before.Path != j.Change.PolicyPath ||
			slices.ContainsFunc(j.findings, func(f Finding) bool { return f.Reason == "config_changed" && slices.Contains(f.Paths, file.Path) }) {
			continue
		}
		f := Finding{Source: Source{Description: j.Change.Name}, Paths: []string{file.Path}, Evidence: hunkEvidence([]gitint.File{file}, nil)}
		f.decide(Undisclosed, "config_changed", High, "orunmila's own settings change in %s; the base's settings were applied", file.Path)
		f.Next = "review the change, and name the file in the description"
		if slices.ContainsFunc(j.Descriptions, func(d Description) bool { return strings.Contains(d.Text, path.Base(file.Path)) }) {
			f.capAt(Low, "a description names the file")
			f.Next = "review the change"
		}
		j.add(f, "settings", file.Path)
	}
}
