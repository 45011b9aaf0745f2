// Package terms reduces prose and code to words that can be compared with each other.
package terms

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"

	"github.com/orunmila-dev/orunmila/internal/lazy"
)

var functionWords = lazy.Set(`
	a about above across after again against all along already also always am an and another any are around as at be because been
	before being below between both but by can cannot could did do does doing done down during each either else etc even ever every
	few for from further had has have having he her here how however i if in inside instead into is it its itself just least less let
	lets like ll longer many may me might more most much must my neither never no nor not now of off on once one only onto or other
	otherwise our out over own per plus pls please rather re same shall she should since so some still such than that the their them
	then there these they this those though three through thus to too two under unless until up upon us ve very via vs was we well
	were what when whenever where whether which while who whole whose why will with within without would yes yet you your four five
	six seven eight nine ten don doesn didn isn eg ie`)

// commonWords could describe any change, so finding one in a diff proves nothing.
var commonWords = lazy.Set(`
	add chang updat fix remov creat implement use make made new old exist file code function method line support ensur allow work
	need want get set properti valu call return correct proper improv better simpl small minor current previous actual direct relat
	specif full complet everyth thing way case issu logic behavior behaviour handl includ contain provid base accord appropri
	necessari relev respect addit extra sure also short clear keep kept take give given true fals null nil none const var func fn def
	pub public privat static void self string str int bool import export class type err replac modifi appli entri section version
	note detail instanc one refactor move renam delet drop wrote write written put now see show right good main general sever various`)

// formWords say what kind of thing a change is, or how good it is. Code seldom spells them out, so their absence proves nothing.
var formWords = lazy.Set(`
	comment docstr jsdoc doc header paragraph sentenc word text descript exampl instruct refer ref link page tabl row column list
	item step block claus statement express loop branch condit check guard assert constant var field attribut prop param arg option
	flag helper util wrapper modul compon struct interfac enum signatur definit declar site caller usag occurr pattern structur
	layout style format name label number count total top bottom end start begin posit place locat order level layer part piec
	comprehens robust dead unus redund miss stale obsolet legaci duplic unnecessari extran temp explicit implicit consist success
	fulli entir clean nice real origin separ singl multipl dedic share common standard default basic key core intern local global
	inlin nest generat match mirror reflect describ explain mention clarifi cover coverag verifi confirm prevent avoid pass accept
	receiv appear becom remain stay follow happen mean caus requir expect enabl abl help let go come look put run instead rather onli
	alway automat first last next final bug problem error warn failur fail mistak typo regress edg scenario flow approach mechan
	system featur capabl enhanc cleanup tweak polish user ui api cli side summari overview test unit spec suit semant intent purpos
	reason result output input data content info state status config set-up setup rule convent codebas project repo pr prs commit
	task phase msg review recommend feedback suggest find found request plan nit ternari closur union map chain syntax pkg address
	prior critic simplifi point assign succeed render display ux non`)

// IsWeak reports whether a stem counts for a match when it is found, but not against one when it is missing.
func IsWeak(stem string) bool {
	return formWords(stem) || !strings.ContainsFunc(stem, unicode.IsLetter)
}

// Stem returns the comparable form of a lower-case word.
func Stem(word string) string {
	const longestWord = 30
	if len(word) < longestWord && !strings.ContainsAny(word, "0123456789") {
		word = english.Stem(word, true)
	}
	if short, ok := abbreviations(word); ok {
		return short
	}
	return word
}

// abbreviations maps the stems of words to the way that code spells them.
var abbreviations = lazy.Table(func() map[string]string {
	return map[string]string{
		"config": "configur cfg conf", "doc": "document", "param": "paramet", "arg": "argument", "env": "environ",
		"dir": "directori folder", "auth": "authent", "init": "initi initialis", "repo": "repositori", "db": "databas", "dep": "depend",
		"max": "maximum", "min": "minimum", "msg": "messag", "id": "identifi", "info": "inform", "spec": "specs", "pkg": "packag",
		"ctx": "context", "cmd": "command", "len": "length", "temp": "temporari tmp", "util": "utiliti", "btn": "button",
		"ref": "referenc refer", "var": "variabl", "color": "colour", "sync": "synchron",
	}
})

// Identifiers yields the runs of letters, digits and underscores in text, with hyphenated words kept whole.
func Identifiers(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Parts splits an identifier at underscores, hyphens and changes of case, and lowers it.
func Parts(identifier string) []string {
	var parts []string
	runes, start := []rune(identifier), 0
	cut := func(end, next int) {
		if end > start {
			parts = append(parts, strings.ToLower(string(runes[start:end])))
		}
		start = next
	}
	for i, r := range runes {
		beginsWord := i+2 < len(runes) && unicode.IsLower(runes[i+1]) && unicode.IsLower(runes[i+2])
		switch {
		case r == '_' || r == '-':
			cut(i, i+1)
		case i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(runes[i-1]) || beginsWord):
			cut(i, i)
		}
	}
	cut(len(runes), 0)
	return parts
}

// Key is the form in which a whole identifier is compared, so that --dry-run finds dryRun.
func Key(identifier string) string { return "=" + strings.Join(Parts(identifier), "") }

// Of returns the distinct stems in text that could tell one change from another.
func Of(text string) []string {
	var found []string
	seen := map[string]bool{}
	for identifier := range Identifiers(text) {
		for _, part := range Parts(identifier) {
			if stem := Stem(part); len(part) > 1 && !functionWords(part) && !commonWords(stem) && !seen[stem] {
				seen[stem], found = true, append(found, stem)
			}
		}
	}
	return found
}

// Set is the stems and identifier keys of a text.
type Set map[string]bool

// Add puts the words of text into the set.
func (s Set) Add(text string) Set {
	for term := range (Reader{}).In(text) {
		s[term] = true
	}
	return s
}

// Reader remembers each identifier's terms, since stemming is slow and code repeats its words.
type Reader map[string][]string

// In yields every stem and identifier key of a text, with repeats.
func (r Reader) In(text string) iter.Seq[string] {
	const longestIdentifier = 100
	return func(yield func(string) bool) {
		for identifier := range Identifiers(text) {
			if len(identifier) > longestIdentifier {
				continue
			}
			if r[identifier] == nil {
				r[identifier] = termsIn(identifier)
			}
			for _, term := range r[identifier] {
				if !yield(term) {
					return
				}
			}
		}
	}
}

// termsIn returns an identifier's key and the stems of its parts.
func termsIn(identifier string) []string {
	parts := Parts(identifier)
	found := []string{"=" + strings.Join(parts, "")}
	for i, part := range parts {
		if found = append(found, Stem(part)); i > 0 { // prose writes "timeout" for timeOut
			found = append(found, Stem(parts[i-1]+part))
		}
	}
	return found
}

// Among returns the wanted terms that the set holds.
func (s Set) Among(wanted []string) []string {
	return slices.DeleteFunc(slices.Clone(wanted), func(term string) bool { return !s[term] })
}

// Compound reports whether a word is spelled like an identifier and not like English.
func Compound(word string) bool {
	inner := strings.Trim(word, "_")
	return strings.Contains(inner, "_") || !strings.Contains(word, "-") && len(Parts(inner)) > 1
}

// IsFunctionWord reports whether a lower-case word is English grammar.
func IsFunctionWord(word string) bool { return functionWords(word) }

// HasAny reports whether the set holds one of the terms.
func (s Set) HasAny(wanted []string) bool {
	return slices.ContainsFunc(wanted, func(term string) bool { return s[term] })
}

// Seconds returns the length of a unit of time, or 0 for any other word.
func Seconds(unit string) float64 {
	length, _ := timeUnits(strings.ToLower(unit))
	return length
}

var timeUnits = lazy.Table(func() map[float64]string {
	return map[float64]string{
		1: "s sec secs seconds", 1e-3: "ms msec milliseconds", 1e-6: "us µs μs usec microseconds", 1e-9: "ns nsec nanoseconds",
	}
})
