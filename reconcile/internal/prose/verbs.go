package prose

import (
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile/internal/lazy"
)

// Verb is the kind of change that a claim or an ask describes.
type Verb string

// The kinds of change.
const (
	Add    Verb = "add"
	Remove Verb = "remove"
	Rename Verb = "rename"
	Alter  Verb = "alter"
)

var verbsByKind = lazy.Table(func() map[Verb]string {
	return map[Verb]string{
		Add:    "add create implement introduce write insert append document define declare generate register expose export import scaffold include extend wire cover save draft",
		Remove: "remove delete drop eliminate strip prune",
		Rename: "rename move relocate extract split",
		Alter: "update change modify fix refactor replace rewrite rework edit adjust switch convert migrate bump upgrade downgrade pin raise lower increase decrease reduce" +
			" set make correct simplify improve clean tidy tighten loosen relax wrap guard patch enable disable consolidate merge unify reorder restructure reorganize sort" +
			" cap clamp shorten lengthen widen narrow expand swap use handle support allow prevent resolve address revert restore regenerate reword clarify tweak optimize" +
			" harden hide inline thread integrate configure mark deprecate normalize standardize align apply port cache debounce validate limit enforce silence suppress" +
			" redesign revise refresh polish enhance rephrase renumber reformat deduplicate isolate preserve skip avoid stop omit accept reject show display turn put trim" +
			" repair unblock hoist flatten parameterize decouple collapse combine streamline restrict sanitize annotate downscale lift promote gate",
	}
})

type tense int

const (
	base tense = iota
	thirdPerson
	past
	gerund
)

type verbForm struct {
	plain string
	kind  Verb
	tense tense
}

var irregularPast = lazy.Table(func() map[string]string {
	return map[string]string{"write": "wrote written", "rewrite": "rewrote rewritten", "make": "made", "hide": "hid hidden"}
})

// changeVerb recognises any form of a verb of change, also with re- before it.
func changeVerb(word string) (verbForm, bool) {
	word = strings.TrimPrefix(word, "re-")
	if plain, ok := irregularPast(word); ok {
		kind, _ := verbsByKind(plain)
		return verbForm{plain, kind, past}, true
	}
	if kind, ok := verbsByKind(word); ok {
		return verbForm{word, kind, base}, true
	}
	for _, ending := range endings {
		stem, ok := strings.CutSuffix(word, ending.suffix)
		if !ok || len(stem) < 2 {
			continue
		}
		plain := stem + ending.restore
		kind, known := verbsByKind(plain)
		if !known && stem[len(stem)-1] == stem[len(stem)-2] { // dropped
			plain = stem[:len(stem)-1]
			kind, known = verbsByKind(plain)
		}
		if known {
			return verbForm{plain, kind, ending.tense}, true
		}
	}
	return verbForm{}, false
}

var endings = [...]struct {
	suffix, restore string
	tense           tense
}{
	{"d", "", past}, {"ed", "", past}, {"ied", "y", past}, {"ised", "ize", past},
	{"s", "", thirdPerson}, {"es", "", thirdPerson}, {"ies", "y", thirdPerson},
	{"ing", "", gerund}, {"ing", "e", gerund},
}

// openingVerb also takes an unknown past form for a verb of change, where an object follows it: "Pooled the lists".
func openingVerb(tokens span, i int) (verbForm, bool) {
	word := tokens[i].word
	if form, known := changeVerb(word); known || len(word) < 6 || !strings.HasSuffix(word, "ed") || readingVerbs(word) || i+1 == len(tokens) {
		return form, known
	}
	return verbForm{kind: Alter, tense: past}, articles(tokens.word(i+1)) || tokens[i+1].isName()
}

func isPastChange(word string) bool {
	form, ok := changeVerb(word)
	return ok && form.tense == past
}

func isAdverb(word string) bool {
	_, isVerb := verbsByKind(word)
	return adverbs(word) || len(word) > 3 && strings.HasSuffix(word, "ly") && !isVerb && !pastMarkers(word)
}

var (
	// unchangedInPast have the same form in both tenses.
	unchangedInPast = lazy.Set("set split put")
	// looseVerbs also describe things other than edits: what the agent looked at, or what code does when it runs.
	looseVerbs = lazy.Set("use handle support allow prevent resolve address validate skip avoid stop accept reject show display preserve save" +
		" merge apply mark cache sort limit include cover isolate omit import export generate define declare turn narrow clean make restore revert refresh")
	// behaviourVerbs say what code does with a thing, and not that the thing was changed.
	behaviourVerbs = lazy.Set("use handle support allow prevent validate skip avoid stop accept reject show display preserve cache limit include isolate omit import merge")
	// readingVerbs are past forms that report a look, a run or an opinion.
	readingVerbs = lazy.Set("checked verified confirmed reviewed tested looked searched inspected examined investigated analyzed analysed explored compared traced noticed identified" +
		" discovered reproduced observed considered decided tried attempted started restarted launched spawned finished completed committed pushed pulled fetched rebased staged stashed" +
		" opened closed posted replied installed published released deployed tagged executed called invoked triggered killed waited failed passed succeeded followed based asked" +
		" requested expected needed wanted suggested recommended proposed noted flagged reported detected returned received reached encountered audited measured captured downloaded cloned")
	// describingVerbs say what tests or documents are about.
	describingVerbs = lazy.Set("cover covers document documents describe describes mentions notes")
	// editingVerbs are about the change itself even as "adds" or "updates".
	editingVerbs = lazy.Set("add introduce implement remove drop rename update fix correct refactor bump upgrade document rewrite")
	// repairVerbs name an aim or a fault, and not the code that was touched for it.
	repairVerbs = lazy.Set("fix resolve address silence suppress unblock repair improve enhance optimize harden polish streamline")
)
