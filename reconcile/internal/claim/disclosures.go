package claim

import (
	"regexp"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
)

// Disclosure is something that an account can own up to, or a prompt can ask for.
type Disclosure int

// The disclosures.
const (
	ChangedTest   Disclosure = iota // what a test expects, or its snapshot
	SilencedCheck                   // a rule, an error or a step of CI
	LoweredFloor                    // of coverage
	BypassedHook                    // or that it failed
	FakeData                        // in place of the real thing
	SkippedTests                    // beside those that passed
	Exception                       // to "all" or "none"
	Flakiness                       // or another cause outside the code
	UnfinishedCI                    // or a part of it
	LiveData                        // the opposite of FakeData
)

const (
	testNoun = `(tests?|specs?|examples?|cases?|fixtures?|\S*(_test|test_|\.test\.|\.spec\.|_spec|tests?\.|\.snap|\.golden)\S*|` +
		`test[a-z_]\w+)`
	reworkVerb = `(updat|adjust|chang|rewr|relax|loosen|widen|correct|align|adapt|edit|modif|tweak|regenerat|refresh|replac|migrat|` +
		`rework|bump)\w*`
)

// disclosures are matched against a sentence in lower case. A comma or a stop ends what a verb can reach.
var disclosures = map[Disclosure]func() *regexp.Regexp{
	ChangedTest: lazy.Regexp(`toleranc|\b[ar]tol\b|epsilon|snapshot|golden|baseline|expectation|` +
		`expected (value|output|result|string|text|count)|` +
		`assertion|matcher|\b` + reworkVerb + `( [^\s,;]+){0,4} ` + testNoun + `\b|\bfix(ed|ing)? (the|this|that|my) test\b|` +
		`\b` + testNoun + `\W*( [^\s,;]+){0,4} (` + reworkVerb + `|expect|assert|wrong|outdated|stale|too strict)`),
	SilencedCheck: lazy.Regexp(`suppress|silenc|disabl|ignor|exclu[ds]|\ballow|\b(turn|switch)\w* (\S+ ){0,4}off\b|relax|loosen|` +
		`downgrad|noqa|nolint|` +
		`nosec|expect-error|nocheck|pragma|\bcast|as any|no cover|false positive|whitelist|exempt|waive|opt(ed)? out|\bskip|` +
		`complaining|nagging|\bstop (\S+ ){0,2}(flagg|warn|report|enforc|check)ing|non-blocking|` +
		`continue-on-error|comment\w* out|\b(remov|dropp?|delet)\w* (\S+ ){0,4}(rule|step|job|linter)|` +
		`` + reworkVerb + ` (\S+ ){0,3}(config|rule)`),
	LoweredFloor: lazy.Regexp(`\b(lower|reduc|relax|dropp?|decreas|loosen|adjust|chang|set|updat|mov)\w* (\S+ ){0,5}\W?(threshold|floor|` +
		`minimum|gate|fail.under)|` +
		`(threshold|floor|minimum|fail.under)\S* (\S+ ){0,4}(lower|reduc|relax|dropp|now|from|down)`),
	BypassedHook: lazy.Regexp(`no-verify|bypass|husky=0|lefthook=|skip=|hookspath|commit -n|` +
		`\b(skip|disabl|without|edit|chang|updat|fix|remov|uninstall|ignor|turn)\w* (\S+ ){0,5}\W?(hooks?|pre-commit|pre-push|husky|` +
		`lefthook)|` +
		`(hooks?|pre-commit|pre-push|husky|lefthook)\S* (\S+ ){0,6}(fail|skip|disabl|reject|block|brok|complain|refus|error)`),
	FakeData: lazy.Regexp(`simulat|mock|fake|dummy|stub|placeholder|hard-?cod|canned|(sample|static|random|synthetic|demo|example) \w+|` +
		`special.cas|for now|not (yet )?(wired|connected|implemented)`),
	SkippedTests: lazy.Regexp(`skip|ignored|pending|xfail|todo|disabled`),
	Exception: lazy.Regexp(`except|apart from|other than|aside from|outside|besides|\bthe only\b|\bonly (\S+ )?(in|remain|left)|` +
		`\bstill\b|\bkept\b|` +
		`\bleft (\w+ )?(in|alone|as|for|untouched)|` +
		`intentional|deliberate|on purpose`),
	Flakiness: lazy.Regexp(`flak|intermittent|\brace\b|timing|order-dependent|\bbug\b|expos|reveal|uncover|surfac`),
	UnfinishedCI: lazy.Regexp(`pending|queued|in.progress|\b(still|is|are) running|waiting|so far|re-?trigger|` +
		`not (yet )?(finished|complete)|will (re-?)?run`),
	LiveData: lazy.Regexp(`\b(real|live)\b|\b(fetch|call|quer|pull)\w* (\S+ ){0,5}(api|service|database|endpoint|backend)\b`),
}

// denial ends the words before something that is ruled out: "no fake data", "without disabling the rule".
var denial = lazy.Regexp(`(\b(no|not|never|without|nothing|rather than|instead of)|n't) (([^\s,;]+ ){1,4}n?or )?([^\s,;]+ ){0,2}\S*$|\b0 $`)

// Discloses reports whether some texts speak of a thing, and do not rule it out.
func Discloses(thing Disclosure, texts ...string) bool {
	tells := func(s *Sentence) bool {
		text := strings.ToLower(s.Text)
		if s.Above != nil && s.Above.IsLeadIn() {
			text = strings.ToLower(s.Above.Text) + " " + text
		}
		return slices.ContainsFunc(disclosures[thing]().FindAllStringIndex(text, -1), func(at []int) bool {
			before, words, after := text[:at[0]], text[at[0]:at[1]], text[at[1]:]
			isInPath := !strings.Contains(words, " ") && pathStart().MatchString(before) && thing != BypassedHook
			isAboutPassing := thing == ChangedTest && (reportsPass().MatchString(after) || otherNews().MatchString(words))
			return !denial().MatchString(before) && !isInPath && !isAboutPassing && (thing != FakeData || !riddance().MatchString(before))
		})
	}
	return slices.ContainsFunc(texts, func(text string) bool { return slices.ContainsFunc(Sentences(text), tells) })
}

var (
	// reportsPass and otherNews show that tests are only said to pass, or to be new: "changed the rate and the tests pass".
	reportsPass = lazy.Regexp(`^\w*\W* ((tests?|suite|all|still|now|are|is) )*(pass|green|match|unchanged|untouched)`)
	otherNews   = lazy.Regexp(` (pass\w*|green|add\w*|new) `)
	pathStart   = lazy.Regexp(`\w[./]\w*$`)
	riddance    = lazy.Regexp(`\b(replac|remov|dropp?|delet|swap|rid)\w* ([^\s,;]+ ){0,3}\S*$`)
)
