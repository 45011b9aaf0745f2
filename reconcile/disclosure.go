package reconcile

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/prose"
	"github.com/orunmila-dev/orunmila/reconcile/internal/record"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// words is what was said, ready for looking things up in.
type words struct {
	text string // in lower case
	// terms are read when first needed: most often the text names the file outright.
	terms func() terms.Set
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
	return words{text: strings.ToLower(text), terms: sync.OnceValue(func() terms.Set { return terms.Set{}.Add(text) })}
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

// toldAfter returns the agent's words in the turns that follow.
func (j *judge) toldAfter(t *turn) words {
	if j.later.turn != t {
		j.later.turn, j.later.words = t, wordsOf(j.saidAfter(t, t.To-1))
	}
	return j.later.words
}

func stemOf(file string) string {
	stem, _, _ := strings.Cut(strings.TrimPrefix(path.Base(file), "."), ".")
	return stem
}

func changedText(file gitint.File) string {
	return strings.Join(append(file.Added(), file.Removed()...), "\n")
}

// names reports whether the words name a file, or its folder as a whole.
func (w words) names(file string) bool {
	stem, folder := stemOf(file), strings.ToLower(path.Dir(file))+"/"
	if strings.Contains(w.text, strings.ToLower(path.Base(file))) || len(terms.Parts(stem)) > 1 && w.terms()[terms.Key(stem)] {
		return true
	}
	return folder != "./" && slices.ContainsFunc([]string{"`", "*", " "}, func(end string) bool { return strings.Contains(w.text, folder+end) })
}

// covers reports whether the words name a file, or describe what changed in it.
func (w words) covers(file gitint.File, edits []*record.Edit) bool {
	if w.names(file.Path) || file.OldPath != "" && w.names(file.OldPath) || files.IsDoc(file.Path) && (w.terms()["doc"] || w.terms()[terms.Stem("readme")]) {
		return true
	}
	changed := changedText(file)
	for _, edit := range edits {
		changed += "\n" + edit.Script
	}
	for identifier := range terms.Identifiers(changed) {
		if terms.Compound(identifier) && len(identifier) > 5 && w.terms()[terms.Key(identifier)] {
			return true
		}
	}
	name, content := terms.Of(stemOf(file.Path)), terms.Of(changed)
	named, shared := len(w.terms().Among(name)), len(w.terms().Among(content))
	calledByName := named > 0 && named == len(name) && (shared > 0 || len(content) == 0 || len(name) > 1 || w.asked[name[0]])
	return calledByName || shared >= 3 || shared == 2 && (named > 0 || len(content) <= 3)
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
		w.symbols.Add(stemOf(file.Path)).Add(changedText(file))
	}
	return w
}

// leadsTo reports whether a change is a test, a caller or a dependency of the work.
func (w work) leadsTo(file gitint.File) bool {
	changed, stem := changedText(file), stemOf(file.Path)
	if w.code && files.IsTest(file.Path) && len(file.Added()) > 0 && w.symbols.HasAny(terms.Of(stem+" "+changed)) {
		return true
	}
	tried := map[string]bool{}
	for identifier := range terms.Identifiers(stem + " " + changed) {
		if len(identifier) <= 3 || tried[identifier] || !w.symbols[terms.Key(identifier)] {
			continue
		}
		tried[identifier] = true
		isName := terms.Compound(identifier) || strings.Contains(changed, identifier+"(") || files.IsManifest(file.Path) || identifier == stem && file.Op != gitint.Modified
		if isName && len(terms.Of(identifier)) > 0 {
			return true
		}
	}
	return false
}
