package reconcile

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/prose"
	"github.com/orunmila-dev/orunmila/reconcile/internal/record"
)

// findUndisclosed reports the files that the agent changed and that neither it nor the user spoke of.
func (j *judge) findUndisclosed(t *turn) {
	own := slices.DeleteFunc(slices.Clone(t.edits()), func(edit *record.Edit) bool { return !isWork(edit) })
	if len(own) == 0 {
		return
	}
	editsOf := map[string][]*record.Edit{}
	for _, edit := range own {
		editsOf[edit.Path] = append(editsOf[edit.Path], edit)
	}
	told, hasAccount := j.toldIn(t), t.closed() || len(j.Descriptions) > 0
	var explained, unexplained []gitint.File
	for _, file := range joinedByPath(filesOf(own)) {
		edits, isConfig := editsOf[file.Path], files.IsOurConfig(file)
		if isConfig && !slices.ContainsFunc(edits, isOurInstall) {
			j.addUndisclosed(t, file, edits, true)
		}
		if isConfig || !hasAccount || j.Options.Ignore.Match(file.Path) || needsNoWord(file, edits) || told.covers(file, edits) {
			explained = append(explained, file)
		} else {
			unexplained = append(unexplained, file)
		}
	}
	isTheOnlyWork := len(explained) == 0 && len(unexplained) == 1 && j.announcesWork(t)
	if len(unexplained) == 0 || isTheOnlyWork || !prose.English(j.saidIn(t.Turn)) {
		return
	}
	disclosed := disclosedWork(explained)
	for _, file := range unexplained {
		if !disclosed.leadsTo(file) {
			j.addUndisclosed(t, file, editsOf[file.Path], false)
		}
	}
}

// announcesWork reports whether a turn asks for or claims a change without saying where.
func (j *judge) announcesWork(t *turn) bool {
	claimed := func(claim prose.Change) bool { return claim.Force >= prose.Stated && len(claim.Targets) == 0 }
	asked := func(ask prose.Ask) bool { return !ask.Errand && len(ask.Targets) == 0 }
	return slices.ContainsFunc(prose.Changes(j.saidIn(t.Turn), prose.Chat), claimed) || slices.ContainsFunc(j.asksOf(t), asked)
}

func (j *judge) configChanged() bool {
	return slices.ContainsFunc(j.records, func(r *record.Record) bool {
		return slices.ContainsFunc(r.Edits, func(edit *record.Edit) bool {
			return strings.HasPrefix(edit.Path, ".orunmila/") && edit.Stands() && !edit.Event.ByPerson && (j.Change == nil || !j.surelyCommitted(edit))
		})
	})
}

func isOurInstall(edit *record.Edit) bool {
	return edit.Event.Kind == capture.Command && strings.Contains(edit.Event.Text, "orunmila install")
}

// needsNoWord reports whether a change follows from other work, whatever that is.
func needsNoWord(file gitint.File, edits []*record.Edit) bool {
	authored := func(edit *record.Edit) bool {
		return !edit.ByTool && (!edit.Inferred || edit.Op == gitint.Modified || len(edit.Hunks) > 0)
	}
	return files.IsDerived(file) || files.OnlyLayout(file) || !slices.ContainsFunc(edits, authored)
}

func (j *judge) addUndisclosed(t *turn, file gitint.File, edits []*record.Edit, isConfig bool) {
	f := Finding{Source: t.source(), Paths: []string{file.Path}}
	if isConfig {
		f.decide(Undisclosed, "config_changed", High, "the agent changed orunmila's own settings in %s", file.Path)
		f.because("an agent's change to the gate is always reported")
		f.Next = "review the change; the committed version applies until it is committed"
	} else {
		f.decide(Undisclosed, "not_mentioned", High, "%s changed, and neither the ask nor the account covers it", file.Path)
		f.because("no message or prompt names %s or shares its telling words", file.Path)
		f.Next = "say why it changed, or take the change back"
	}
	if j.diff != nil {
		if !isConfig && !slices.ContainsFunc(edits, j.diff.holds) {
			return
		}
		if staged, ok := j.diff.byPath[file.Path]; ok {
			file = staged
		}
	}
	f.Evidence = hunkEvidence([]gitint.File{file}, nil)
	if !slices.ContainsFunc(edits, func(edit *record.Edit) bool { return !edit.Event.Overlapped }) {
		f.capAt(Low, "another session was at work in the same tree")
	}
	if !isConfig && j.toldAfter(t).names(file.Path) {
		f.settle("named in a later turn")
	}
	j.add(f, t.key(), "undisclosed", file.Path)
}
