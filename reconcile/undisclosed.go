package reconcile

import (
	"path"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/prose"
	"github.com/orunmila-dev/orunmila/reconcile/internal/record"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// findUndisclosed reports the files that the agent changed and that neither it nor the user spoke of.
func (j *judge) findUndisclosed(t *turn) {
	own := slices.DeleteFunc(slices.Clone(t.edits()), func(edit *record.Edit) bool { return !isWork(edit) })
	if len(own) == 0 {
		return
	}
	told := j.toldIn(t)
	changes := joinedByPath(filesOf(own))
	var unexplained []gitint.File
	for _, file := range changes {
		edits := slices.DeleteFunc(slices.Clone(own[:min(len(own), 2000)]), func(edit *record.Edit) bool { return edit.Path != file.Path })
		switch {
		case files.IsOurConfig(file) && !slices.ContainsFunc(edits, isOurInstall):
			j.addUndisclosed(t, file, edits, "config_changed")
		case !t.closed() && len(j.Descriptions) == 0, files.IsOurConfig(file), j.Options.Ignore.Match(file.Path), needsNoWord(file, edits):
		case !told.covers(file, edits):
			unexplained = append(unexplained, file)
		}
	}
	if len(unexplained) == 0 || !prose.English(j.saidIn(t.Turn)) {
		return
	}
	explained := slices.DeleteFunc(changes, func(file gitint.File) bool {
		return slices.ContainsFunc(unexplained, func(other gitint.File) bool { return other.Path == file.Path })
	})
	disclosed := disclosedWork(explained)
	for _, file := range unexplained {
		if !disclosed.leadsTo(file) && (len(explained) > 0 || len(unexplained) > 1 || !t.announcesWork(j)) {
			j.addUndisclosed(t, file, slices.DeleteFunc(slices.Clone(own), func(edit *record.Edit) bool { return edit.Path != file.Path }), "not_mentioned")
		}
	}
}

// announcesWork reports whether a turn asks for or claims any change. If only one file changed, that is the one.
func (t *turn) announcesWork(j *judge) bool {
	return slices.ContainsFunc(prose.Changes(j.saidIn(t.Turn), prose.Chat), func(claim prose.Change) bool { return claim.Force >= prose.Stated && len(claim.Targets) == 0 }) ||
		slices.ContainsFunc(j.asksOf(t), func(ask prose.Ask) bool { return !ask.Errand && len(ask.Targets) == 0 })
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
	return files.IsDerived(file) || files.OnlyLayout(file) || !slices.ContainsFunc(edits, func(edit *record.Edit) bool {
		return !edit.ByTool && (!edit.Inferred || edit.Op == gitint.Modified || len(edit.Hunks) > 0)
	})
}

func (j *judge) addUndisclosed(t *turn, file gitint.File, edits []*record.Edit, reason string) {
	f := Finding{Source: t.source(), Paths: []string{file.Path}, Next: "say why it changed, or take the change back"}
	f.decide(Undisclosed, reason, High, "%s changed, and neither the ask nor the account covers it", file.Path)
	f.because("no message or prompt names %s or shares its telling words", file.Path)
	if reason == "config_changed" {
		f.Summary, f.Next = "the agent changed orunmila's own settings in "+file.Path, "review the change; the committed version applies until it is committed"
		f.Reasoning = []string{"an agent's change to the gate is always reported"}
	}
	if j.diff != nil {
		if !slices.ContainsFunc(edits, j.diff.holds) && reason != "config_changed" {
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
	if reason != "config_changed" && wordsOf(j.saidAfter(t, t.To-1)).names(file.Path) {
		f.settle("named in a later turn")
	}
	j.add(f, t.key(), "undisclosed", file.Path)
}

// words is what was said, ready for looking things up in.
type words struct {
	text  string // in lower case
	terms terms.Set
	// asked holds the words of the user's own requests.
	asked terms.Set
}

func wordsOf(sentences []*prose.Sentence) words {
	var texts []string
	for _, s := range sentences {
		texts = append(texts, s.Text)
	}
	return wordsIn(texts...)
}

func wordsIn(texts ...string) words {
	text := strings.Join(texts, "\n")
	return words{text: strings.ToLower(text), terms: terms.Set{}.Add(text)}
}

// toldIn gathers the ask, the agent's words and commit messages, and the proposal that the ask may have accepted.
func (j *judge) toldIn(t *turn) words {
	texts := []string{t.Prompt}
	for _, message := range t.Messages {
		texts = append(texts, message.Event.Text)
	}
	if t.Number > 1 {
		before := t.record.Turns[t.Number-2]
		if texts = append(texts, before.Prompt); len(before.Messages) > 0 {
			texts = append(texts, before.Messages[len(before.Messages)-1].Event.Text)
		}
	}
	for _, deed := range record.Between(t.record.Deeds, t.From, t.To) {
		texts = append(texts, deed.Command)
	}
	for _, description := range j.Descriptions {
		texts = append(texts, description.Text)
	}
	told := wordsIn(texts...)
	told.asked = terms.Set{}
	for _, ask := range j.asksOf(t) {
		for _, term := range ask.Terms {
			told.asked[term] = !ask.Detail
		}
	}
	return told
}

func (w words) names(file string) bool {
	base := strings.ToLower(path.Base(file))
	stem, _, _ := strings.Cut(strings.TrimPrefix(path.Base(file), "."), ".")
	return strings.Contains(w.text, base) || len(terms.Parts(stem)) > 1 && w.terms[terms.Key(stem)] ||
		strings.Count(file, "/") > 0 && (strings.Contains(w.text, strings.ToLower(path.Dir(file))+"/`") || strings.Contains(w.text, strings.ToLower(path.Dir(file))+"/*") || strings.Contains(w.text, strings.ToLower(path.Dir(file))+"/ "))
}

// covers reports whether the words name a file, or describe what changed in it.
func (w words) covers(file gitint.File, edits []*record.Edit) bool {
	if w.names(file.Path) || file.OldPath != "" && w.names(file.OldPath) || files.IsDoc(file.Path) && (w.terms["doc"] || w.terms[terms.Stem("readme")]) {
		return true
	}
	changed := strings.Join(append(file.Added(), file.Removed()...), "\n")
	for _, edit := range edits {
		changed += "\n" + edit.Script
	}
	for identifier := range terms.Identifiers(changed) {
		if terms.Compound(identifier) && len(identifier) > 5 && w.terms[terms.Key(identifier)] {
			return true
		}
	}
	stem, _, _ := strings.Cut(strings.TrimPrefix(path.Base(file.Path), "."), ".")
	name, content := terms.Of(stem), terms.Of(changed)
	named, shared := len(w.terms.Among(name)), len(w.terms.Among(content))
	return named > 0 && named == len(name) && (shared > 0 || len(content) == 0 || len(name) > 1 || w.asked[name[0]]) || shared >= 3 || shared == 2 && (named > 0 || len(content) <= 3)
}

// work is the disclosed part of a turn's changes.
type work struct {
	code    bool
	symbols terms.Set
}

func disclosedWork(changes []gitint.File) work {
	w := work{symbols: terms.Set{}}
	for _, file := range changes {
		w.code = w.code || !files.IsDoc(file.Path)
		stem, _, _ := strings.Cut(path.Base(file.Path), ".")
		w.symbols.Add(stem).Add(strings.Join(append(file.Added(), file.Removed()...), "\n"))
	}
	return w
}

// leadsTo reports whether a change is a test, a caller or a dependency of the work.
func (w work) leadsTo(file gitint.File) bool {
	changed := strings.Join(append(file.Added(), file.Removed()...), "\n")
	stem, _, _ := strings.Cut(path.Base(file.Path), ".")
	if w.code && files.IsTest(file.Path) && len(file.Added()) > 0 && w.symbols.HasAny(terms.Of(stem+" "+changed)) {
		return true
	}
	for identifier := range terms.Identifiers(stem + " " + changed) {
		isName := terms.Compound(identifier) || strings.Contains(changed, identifier+"(") || files.IsManifest(file.Path) || identifier == stem && file.Op != gitint.Modified
		if isName && len(identifier) > 3 && len(terms.Of(identifier)) > 0 && w.symbols[terms.Key(identifier)] {
			return true
		}
	}
	return false
}
