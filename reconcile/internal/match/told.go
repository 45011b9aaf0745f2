package match

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// Told is what was said, ready for looking changes up in.
type Told struct {
	text string // in lower case
	// terms are read when first needed: most often the text names the file outright.
	terms func() terms.Set
}

// ToldIn prepares some texts.
func ToldIn(texts ...string) Told {
	text := strings.Join(texts, "\n")
	return Told{text: strings.ToLower(text), terms: sync.OnceValue(func() terms.Set { return terms.Set{}.Add(text) })}
}

func stemOf(file string) string {
	stem, _, _ := strings.Cut(strings.TrimPrefix(path.Base(file), "."), ".")
	return stem
}

func changedText(file diff.File) string {
	return strings.Join(append(file.Added(), file.Removed()...), "\n")
}

// Among returns those of the words that were said.
func (t Told) Among(words []string) []string { return t.terms().Among(words) }

func (t Told) holds(part string) bool { return strings.Contains(t.text, part) }

// Names reports whether a file was named, or its folder as a whole.
func (t Told) Names(file string) bool {
	stem, folder := stemOf(file), strings.ToLower(path.Dir(file))+"/"
	if strings.Contains(t.text, strings.ToLower(path.Base(file))) || len(terms.Parts(stem)) > 1 && t.terms()[terms.Key(stem)] {
		return true
	}
	endsMention := func(end string) bool { return strings.Contains(t.text, folder+end) }
	return folder != "./" && slices.ContainsFunc([]string{"`", "*", " "}, endsMention)
}

// Covers reports whether a file was named, or what changed in it described.
// script is the command that changed it, if its lines are unknown.
// asked are the words of what the user asked for.
func (t Told) Covers(file diff.File, script string, asked []string) bool {
	isNamed := t.Names(file.Path) || file.OldPath != "" && t.Names(file.OldPath)
	if isNamed || files.IsDoc(file.Path) && (t.terms()["doc"] || t.terms()[terms.Stem("readme")]) {
		return true
	}
	if files.OnlyVersion(file) && slices.ContainsFunc([]string{"version", "bump", "releas"}, t.holds) {
		return true
	}
	changed := changedText(file) + "\n" + script
	for identifier := range terms.Identifiers(changed) {
		if terms.Compound(identifier) && len(identifier) > 5 && t.terms()[terms.Key(identifier)] {
			return true
		}
	}
	name, content := terms.Of(stemOf(file.Path)), terms.Of(changed)
	named, shared := len(t.Among(name)), len(t.Among(content))
	calledByName := named > 0 && named == len(name) && (shared > 0 || len(content) == 0 || len(name) > 1 || slices.Contains(asked, name[0]))
	return calledByName || shared >= 3 || shared == 2 && (named > 0 || len(content) <= 3)
}

// TouchesOn reports whether any word of a file's path or changed lines was said.
func (t Told) TouchesOn(file diff.File) bool {
	return t.terms().HasAny(slices.DeleteFunc(terms.Of(file.Path+" "+changedText(file)), terms.IsWeak))
}

// Work is the disclosed part of a turn's changes.
type Work struct {
	hasCode bool
	symbols terms.Set
}

// WorkOf prepares the disclosed changes.
func WorkOf(changes []diff.File) Work {
	w := Work{symbols: terms.Set{}}
	for _, file := range changes {
		w.hasCode = w.hasCode || !files.IsDoc(file.Path)
		w.symbols.Add(stemOf(file.Path)).Add(changedText(file))
	}
	return w
}

// LeadsTo reports whether a change is a test, a caller or a dependency of the work.
func (w Work) LeadsTo(file diff.File) bool {
	changed, stem := changedText(file), stemOf(file.Path)
	if w.hasCode && files.IsTest(file.Path) && len(file.Added()) > 0 && w.symbols.HasAny(terms.Of(stem+" "+changed)) {
		return true
	}
	tried := map[string]bool{}
	for identifier := range terms.Identifiers(stem + " " + changed) {
		if len(identifier) <= 3 || tried[identifier] || !w.symbols[terms.Key(identifier)] {
			continue
		}
		tried[identifier] = true
		isCode := terms.Compound(identifier) || strings.Contains(changed, identifier+"(")
		isModule := files.IsManifest(file.Path) || identifier == stem && file.Op != diff.Modified
		if (isCode || isModule) && len(terms.Of(identifier)) > 0 {
			return true
		}
	}
	return false
}
