package split

import (
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
)

// The verbs also decide where a wrapped line ends a sentence, so a new one can change a quote, and with it a finding's id.
var verbsByKind = lazy.Table(func() map[string]string {
	return map[string]string{
		"add": "add create implement introduce write insert append document define declare generate register expose export import" +
			" scaffold include extend wire cover save draft",
		"remove": "remove delete drop eliminate strip prune",
		"rename": "rename move relocate extract split",
		"alter": "update change modify refactor replace rewrite rework edit adjust switch convert migrate bump upgrade downgrade pin" +
			" raise lower increase decrease reduce set make simplify clean tidy tighten loosen relax wrap guard patch enable" +
			" disable consolidate merge unify reorder restructure reorganize sort cap clamp shorten lengthen widen narrow expand" +
			" swap use handle support allow prevent revert restore regenerate reword clarify tweak hide inline thread integrate" +
			" configure mark deprecate normalize standardize align apply port cache debounce validate limit enforce redesign" +
			" revise refresh rephrase renumber reformat deduplicate isolate preserve skip avoid stop omit accept reject show" +
			" display turn put trim hoist flatten parameterize decouple collapse combine restrict sanitize annotate downscale" +
			" lift promote gate",
		"repair": "fix resolve address silence suppress unblock repair improve enhance optimize harden polish streamline correct",
	}
})

var irregularPast = lazy.Table(func() map[string]string {
	return map[string]string{"write": "wrote written", "rewrite": "rewrote rewritten", "make": "made", "hide": "hid hidden"}
})

// Tense is the form of a verb.
type Tense string

// The tenses.
const (
	Base    Tense = "base"
	Present Tense = "present"
	Past    Tense = "past"
	Gerund  Tense = "gerund"
)

var endings = [...]struct {
	suffix, restore string
	tense           Tense
}{
	{"d", "", Past}, {"ed", "", Past}, {"ied", "y", Past}, {"ised", "ize", Past},
	{"s", "", Present}, {"es", "", Present}, {"ies", "y", Present},
	{"ing", "", Gerund}, {"ing", "e", Gerund},
}

// Verb returns the kind and the tense of any form of a verb of change. Both are empty for another word.
func Verb(word string) (kind string, tense Tense) {
	word = strings.TrimPrefix(word, "re-")
	if plain, ok := irregularPast(word); ok {
		kind, _ = verbsByKind(plain)
		return kind, Past
	}
	if kind, ok := verbsByKind(word); ok {
		return kind, Base
	}
	for _, ending := range endings {
		stem, ok := strings.CutSuffix(word, ending.suffix)
		if !ok || len(stem) < 2 {
			continue
		}
		kind, known := verbsByKind(stem + ending.restore)
		if !known && stem[len(stem)-1] == stem[len(stem)-2] { // dropped
			kind, known = verbsByKind(stem[:len(stem)-1])
		}
		if known {
			return kind, ending.tense
		}
	}
	return "", ""
}
