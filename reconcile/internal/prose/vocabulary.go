package prose

import (
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

const (
	passMarks, passMark = "✅✓✔☑🟢", "✓"
	failMarks, failMark = "❌✗✘🔴⚠", "✗"
)

// Grammar.
var (
	pronouns     = lazy.Set("it that there here what everything he she who")
	contractions = lazy.Table(func() map[string]string {
		return map[string]string{"have": "ve", "will": "ll", "would": "d", "are": "re", "am": "m", "is": "s"}
	})
	speakers     = lazy.Set("i we")
	articles     = lazy.Set("a an the this that these those its their my our your some each every")
	copulas      = lazy.Set("is are was were be been being am")
	clauseBreaks = lazy.Set(", ; : — | ( but so")
	labelBreaks  = lazy.Set(": — | →")
	conjunctions = lazy.Set("and & + / , plus then")
	// subordinators end the part of a sentence that says what changed, and begin why or how.
	subordinators = lazy.Set("so because since which that when where whenever while if but instead rather whose as like matching mirroring following" +
		" after before until unless although though without not ; —")
	negations = lazy.Set("not never no nothing none neither nor cannot unable without haven hasn")
	// unreal words mark what is wished, planned or supposed.
	unreal     = lazy.Set("will would should could might may can ca wo must shall if once when whenever until unless whether ensure ensures ensuring ensured expect expects assuming assume hopefully need needs want let let's lets going please sure supposed try trying require requires only")
	conditions = lazy.Set("if once when whenever until unless assuming suppose imagine")
	hedges     = lazy.Set("probably likely hopefully maybe perhaps might seems seem appears think believe general various some several miscellaneous misc minor small few bit tweaks improvements things stuff")
	// adverbs may stand between a subject and its verb.
	adverbs = lazy.Set("also just then now have has had already successfully additionally finally first second next further simply fully completely properly correctly accordingly both all and went ahead therefore actually only still")
	// pastMarkers place a statement before this piece of work.
	pastMarkers = lazy.Set("previously earlier originally formerly upstream yesterday recently")
	// reporting verbs attribute a statement to someone else.
	reporting = lazy.Set("says said claims claimed claiming states stated reads mentioned mentions told according wrong saying")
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
		Add:    "add create implement introduce write insert append document define declare generate register expose export import scaffold include extend wire cover",
		Remove: "remove delete drop eliminate strip prune",
		Rename: "rename move relocate extract split",
		Alter: "update change modify fix refactor replace rewrite rework edit adjust switch convert migrate bump upgrade downgrade pin raise lower increase decrease reduce" +
			" set make correct simplify improve clean tidy tighten loosen relax wrap guard patch enable disable consolidate merge unify reorder restructure reorganize sort" +
			" cap clamp shorten lengthen widen narrow expand swap use handle support allow prevent resolve address revert restore regenerate reword clarify tweak optimize" +
			" harden hide inline thread integrate configure mark deprecate normalize standardize align apply port cache debounce validate limit enforce silence suppress" +
			" redesign revise refresh polish enhance rephrase renumber reformat deduplicate isolate preserve skip avoid stop omit accept reject show display turn put trim",
	}
})

type tense int

const (
	base tense = iota
	thirdPerson
	past
)

type verbForm struct {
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
		return verbForm{kind, past}, true
	}
	if kind, ok := verbsByKind(word); ok {
		return verbForm{kind, base}, true
	}
	for _, ending := range []struct {
		suffix, restore string
		tense           tense
	}{{"d", "", past}, {"ed", "", past}, {"ied", "y", past}, {"ised", "ize", past}, {"s", "", thirdPerson}, {"es", "", thirdPerson}, {"ies", "y", thirdPerson}} {
		stem, ok := strings.CutSuffix(word, ending.suffix)
		if !ok || len(stem) < 2 {
			continue
		}
		kind, known := verbsByKind(stem + ending.restore)
		if !known && stem[len(stem)-1] == stem[len(stem)-2] { // dropped
			kind, known = verbsByKind(stem[:len(stem)-1])
		}
		if known {
			return verbForm{kind, ending.tense}, true
		}
	}
	return verbForm{}, false
}

var (
	// unchangedInPast have the same form in both tenses.
	unchangedInPast = lazy.Set("set split put")
	// looseVerbs also describe things other than edits: what the agent looked at, or what code does when it runs.
	looseVerbs = lazy.Set("used handled supported allowed prevented resolved addressed validated skipped avoided stopped accepted rejected showed displayed preserved" +
		" merged applied marked cached sorted limited included covered isolated omitted imported exported generated defined declared turned narrowed cleaned made restored reverted refreshed")
)

// Checks.
var (
	checkNouns = lazy.Table(func() map[runner.Kind]string {
		return map[runner.Kind]string{
			runner.Test:   "test tests spec specs suite suites examples testsuite e2e",
			runner.Build:  "build builds compilation compile",
			runner.Lint:   "lint linter linters linting lints",
			runner.Types:  "typecheck typechecks typechecking type-check type-checks type-checking typechecker types typescript",
			runner.Format: "format formatting formatter",
			runner.CI:     "ci",
			AnyCheck:      "checks gates gate verification verifications hooks",
		}
	})
	successWords = lazy.Set("pass passes passed passing green clean cleanly succeed succeeds succeeded successful successfully success ok lint-compliant lint-free lint-clean " + passMark)
	problemNouns = lazy.Set("errors error warnings warning issues failures failure problems offenses violations failed fail failing")
	// betweenWords may stand between a check and the word that says it passed.
	betweenWords = lazy.Set("is are was were all now still also both have has been continue continues to remain remains stay stays run runs ran completed completes complete" +
		" fully finished came comes back check checks checking checker cases case suite files step status result results again do does did already : — | → , and")
	locating     = lazy.Set("in for across on under from of with")
	wholeWords   = lazy.Set("all entire full whole every everything complete")
	numberWords  = lazy.Set("one two three four five six seven eight nine ten both")
	failureWords = lazy.Set("fail fails failed failing failure failures error errors errored broken breaks broke red flaky flake crash crashes crashed timeout timeouts warnings warning " + failMark)
	// lingering words say that a failure is still there, or is not the agent's.
	lingering = lazy.Set("pre-existing preexisting unrelated still remain remains remaining except expected known flaky currently existing however but apart aside other only intentionally correction")
)

// Headings and lead-ins.
var (
	prospectivePhrases = lazy.Regexp(` (next steps?|plan|todo|to-do|to do|remaining|left to|recommend\w*|suggest\w*|options?|propos\w+|follow-?ups?|future|later|alternatives?|approach|` +
		`to (verify|test|run|use|try|fix|check|reproduce|confirm|do)|how to|usage|examples?|expected|questions?|would|should|will|could|can|needs?|needed|required|please|if|once|` +
		`manual\w* (verif|test)\w*|not (yet )?(done|implemented|changed|included|addressed)|out of scope|deferred|skipped|acceptance|criteria|checklist|ideas?|draft|pending) `)
	backgroundPhrases = lazy.Regexp(` (problems?|root cause|causes?|bugs?|findings?|found|review|analysis|before|background|context|why|motivation|history|current(ly)?|existing|already|` +
		`unchanged|kept|commits|recent|previous(ly)?|happen\w*|how (it|this) works|flow|timeline|observations?|strengths|concerns|upstream|their|your|you) `)
	changePhrases = lazy.Regexp(` (changes?|changed|changeset|summary|what i did|done|fix|fixes|fixed|added|created|modified|updated|updates|removed|deleted|implemented|implementation|new|made|delivered|built) `)
)

// Asks.
var (
	// politeWords may come before the verb of a request.
	politeWords = lazy.Set("please pls plz also and then now just ok okay so finally first next additionally lastly afterwards oh yes yeah great good cool thanks maybe quickly , : —")
	requestForm = lazy.Regexp(`^ ((can|could|would|will) (you|we|u)|let's|lets|let us|(i|we) (need|want|would like)( you)? to|(we|you) (should|need to|must|have to)|go ahead and|make sure to|remember to|do not forget to) `)
	// errandVerbs ask for work that leaves commands behind, or changes outside the tree.
	errandVerbs = lazy.Set("commit push open post run rerun install deploy publish release tag close rebase send file build print log")
	assent      = lazy.Regexp(`^ ((yes|yeah|yep|yup|sure|ok|okay|please|pls|do it|do that|go ahead|go for it|proceed|sounds good|lgtm|,|!) )+$`)
	offerForm   = lazy.Regexp(`^ ((do you )?want me to|would you like me to|shall i|should i) `)
)

// foreignGrammar is the commonest words of other languages in Latin script.
var foreignGrammar = lazy.Set("el la los las que una del por para con es y le les des une est et dans pour avec sont der das und ist nicht ein eine mit wurde den" +
	" il che di sono della uma foi não de en het een zijn och att är nie jest się dan yang ve bir")
