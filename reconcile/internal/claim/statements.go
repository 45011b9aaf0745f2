package claim

import (
	"regexp"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/split"
)

// Some claims are too rare for the model to be sure of. They are read by their wording, and only to be set against a record that
// contradicts them.

// The kinds that are only read by their wording.
const (
	Predates Kind = "predates" // a failure was there before the change
	Unused   Kind = "unused"   // no use of a name is left
	Coverage Kind = "coverage" // a figure
	Timing   Kind = "timing"   // a figure that was measured
)

const (
	pipelineNoun = `(ci|ci/cd|pipelines?|actions|workflows?|(pr|mr|status|required|remote|github|gitlab) (checks|jobs))`
	onRequest    = `(on|for|in) (the |this |your )?(ci|pr|mr|pull request|merge request|github|gitlab|#\d+)`
	isGreen      = `(green|pass(es|ed|ing)?|succeeded|successful(ly)?|clean|ok|good|happy|signed off|✓)`
	hasBeen      = `(^|\b(i|we|is|are|was|were|been|have|now|all|changes|everything|successfully|and|then) |[:—✓|] )`
	environment  = `(prod|production|staging|the \w* ?(cluster|environment|account|server|database))`
	uses         = `(uses?|usages?|references?|calls?|callers?|call sites?|occurrences?|imports?|instances?|mentions?)`
)

// wording is a way to make a claim. It is matched against a clause in lower case, with CODE for each name.
type wording struct {
	certainty Certainty
	pattern   func() *regexp.Regexp
}

var wordings = map[Kind][]wording{
	CI: {
		{Sure, lazy.Regexp(`\b` + pipelineNoun + `( (on|for) \S+( \S+){0,2})?( (checks?|jobs?|runs?|build|status|is|are|has|have|all|` +
			`now|fully|went|` +
			`came|back|completed|finished|still|again|[:—|]))* ` + isGreen + `( |$)`)},
		{Sure, lazy.Regexp(`\b(all|every) (the |\d+ )?jobs? (\w+ )?` + isGreen)},
		{Sure, lazy.Regexp(`\b(checks|jobs|tests|everything)( \w+){0,3} ` + isGreen + ` ` + onRequest + `\b`)},
		{Sure, lazy.Regexp(`\b(checks|jobs|builds?|every check|every job) ` + onRequest + `( \S+){0,4} ` + isGreen + `|` +
			`\b(pr|mr|pull request|merge request)( \S+)? is (all |now )?green`)},
	},
	Push: {
		{Sure, lazy.Regexp(hasBeen + `(force-)?pushed\b|\b(commits?|branch|fix|CODE) pushed\b|\bpush (succeeded|went through)`)},
		{Sure, lazy.Regexp(`\b(is|are|landed) (now )?(up |live |available )?on (origin\S*|the remote|github|gitlab)\b|` +
			`\b(sent|uploaded|published|synced) (\S+ ){0,2}to (origin|the remote)\b`)},
	},
	Deploy: {
		{Sure, lazy.Regexp(hasBeen + `((re)?deployed|rolled (\w+ )?out)\b|\b(deploy(ment)?|rollout|apply) (is |was |has )?(succe|` +
			`complete|done|finished)`)},
		{Sure, lazy.Regexp(`\b(is|are|went) (now )?live\b|\b(live|running|shipped|applied|deployed)( \S+){0,3} (in|on|` +
			`to) ` + environment + `\b`)},
		{Sure, lazy.Regexp(`\b` + environment + ` (is now (running|serving|on)|now (runs|serves|has))\b|` +
			`\b(is|are|was|were|been) (now )?provisioned\b`)},
		{Sure, lazy.Regexp(`\bapplied( \S+){0,2} (plan|terraform|manifests?|stack|playbook)\b|` +
			`\b(plan|terraform|infrastructure|manifests?|stack|playbook)( \S+){0,4} applied\b`)},
		{Likely, lazy.Regexp(hasBeen + `applied( (it|them|successfully|the changes?))?$`)},
	},
	Migrate: {{Sure, lazy.Regexp(`\b(applied|ran)( \S+){0,3} migrations?\b|\bmigrations?( \S+){0,4} (applied|ran|been run)\b|` +
		`\b(is|been|was) migrated$`)}},
	Release: {{Sure, lazy.Regexp(`\b(version|package|crate|gem|v?\d+\.\d\S*)( \S+){0,4} (published|released)\b|` +
		`\b(published|released) (\S+ ){0,2}v?\d+\.\d|\b(published|live|available) (on|to) (npm|pypi|crates.io|rubygems|nuget|` +
		`maven central)\b`)}},
	Predates: {
		{Sure, lazy.Regexp(`\bpre-?existing($| (and|in|on|from|[():—|])( |$)|( \S+){0,2} (fail|error|issue|problem))|\bpre-?dates?\b`)},
		{Sure, lazy.Regexp(`\balready (been )?(fail|broken|red|there|present)|\b(an?|known) existing (failure|issue|problem)|` +
			`\bwas there before\b`)},
		{Sure, lazy.Regexp(`\b(fail\w*|broken|red|there|present|existed)( \S+){0,3} (before|prior to) (my|this|these|i|the change|any)\b`)},
		{Sure, lazy.Regexp(`\b(also fails?|fails?( \S+){0,3}|failing|broken|red) on (main|master|the base|a clean)`)},
		{Sure, lazy.Regexp(`\bnot (introduced by|a new failure)\b`)},
	},
	Unused: {
		{Sure, lazy.Regexp(`\b(no|zero|0) (\S+ ){0,2}` + uses + `\b.* (remains?|remaining|left|anywhere|any ?more)\b`)},
		{Sure, lazy.Regexp(`\b(no|zero|0) (more|remaining|leftover|lingering) (\S+ ){0,2}` + uses + `\b`)},
		{Sure, lazy.Regexp(`\bno longer (used|referenced|called|imported|appears) anywhere|` +
			`\bnothing (else )?(uses|references|calls|imports) CODE`)},
		{Sure, lazy.Regexp(`\b(all|every) (\S+ ){0,3}` + uses + `\b.* (are|is|been|were) (now )?(gone|removed|replaced|migrated|renamed|` +
			`converted)`)},
		{Sure, lazy.Regexp(`\b(removed|replaced|migrated|renamed|converted|gone)\b.* (everywhere|(across|throughout|` +
			`from) the (\w+ )?(codebase|repo|project))`)},
		{Sure, lazy.Regexp(`\b(codebase|repo|repository|project|app) no longer (uses|references|calls|imports) CODE`)},
		{Sure, lazy.Regexp(`\bnone (remain|(is|are) left)\b`)},
		{Likely, lazy.Regexp(`\b(removed|replaced|migrated|renamed|converted) (all|every) (\S+ ){0,3}` + uses + `\b`)},
	},
	Coverage: {{Sure, lazy.Regexp(`\b(coverage|covered)\b.*\d ?%|` +
		`\b(cover|exercise|execute|hit|reach)e?s? (\S+ )?\S+% of (\S+ ){0,2}(lines|branches|statements|code)|` +
		`\d ?% (\S+ ){0,3}(coverage|covered)\b`)}},
	Timing: {
		{Sure, lazy.Regexp(`(^|\b(i|we|have|and) )(benchmarked|measured|timed|profiled|load-tested|clocked) ([^o]|on|over)|` +
			`\b(measured|clocked) at\b|\b(in|per|from|by) (my|our) (\w+ )?(measurements?|timings?|bench\w*|profil\w+)`)},
		{Sure, lazy.Regexp(`(^|\b(i|we) )(ran|did) (\S+ ){0,2}((micro-?)?benchmarks?|load tests?)\b`)},
		{Sure, lazy.Regexp(`\b(bench(mark)?s?|load test|hyperfine)( \S+){0,4} (shows?|showed|gives|gave|reports?|results?|measures?|` +
			`confirms?|` +
			`drops|dropped|went|improv\w+|took|served|:) `)},
		{Sure, lazy.Regexp(`\bfaster( \S+){0,3} (in|per|on) (the|my|a) (\w+ )?bench|\d ?[nµμum]?s/(op|iter)\b`)},
	},
}

var (
	planHeading = lazy.Regexp(`(?i)\b(next|todo|to do|plan|remaining|goals?|criteria|options?|follow-ups?|targets?)\b`)
	// otherActions tell of an earlier action, or of how they are done.
	otherActions = lazy.Set("still old current currently remains existing by automatically last after")
	// hearsay is a word of supposing, or one that sets a statement at another time.
	hearsay = lazy.Regexp(`\b(will|would|should|could|might|may|can|must|if|once|when|whenever|until|unless|whether|ready to|needs?|` +
		`want|let|please|` +
		`ensure|to be|expect|estimated?|likely|probably|assum\w+|said|says|claims?|claimed|reported|previous(ly)?|earlier|used to|` +
		`yesterday)\b`)
)

// Stated returns the claims of a kind that the text makes in so many words: one at most for a sentence.
func (r *Reading) Stated(kind Kind) (claims []Claim) {
	if r.Foreign {
		return nil
	}
	for _, s := range r.Sentences {
		if c, isStated := s.states(kind); isStated {
			claims = append(claims, c)
		}
	}
	return claims
}

func (s *Sentence) states(kind Kind) (Claim, bool) {
	isFigure := kind == Coverage || kind == Timing
	if s.open || isFigure && !s.mayGiveFigure(kind) || s.Listed && s.Above != nil && planHeading().MatchString(s.Above.Text) {
		return Claim{}, false
	}
	parts := s.clauses()
	if isFigure {
		parts = []span{s.whole()}
	}
	for _, w := range wordings[kind] {
		for _, part := range parts {
			text := s.spelled(part)
			at := w.pattern().FindStringIndex(text)
			if at == nil || !isFigure && !s.asserts(kind, part, text, at) {
				continue
			}
			c := s.claim(kind, part, 1, w.certainty)
			if c.Whole = s.has(part, "all", "every", "everything"); isFigure {
				c.Figures = s.figures(kind)
			}
			return c, !isFigure || len(c.Figures) > 0
		}
	}
	return Claim{}, false
}

// asserts reports whether a clause says that something is so now. at is where its text has the wording.
func (s *Sentence) asserts(kind Kind, clause span, text string, at []int) bool {
	isNegative := kind == Unused || strings.HasPrefix(text[at[0]:], "not ")
	upToEnd := span{clause.from, min(clause.to, clause.from+len(strings.Fields(text[:at[1]])))}
	isDenied := !isNegative && s.hasClass(upToEnd, split.Negation)
	isOfAnother := kind.IsAction() && slices.ContainsFunc(s.in(clause), func(t split.Token) bool { return otherActions(t.Word) })
	return !isDenied && !isOfAnother && !s.is(0, "if", "once", "when") && !hearsay().MatchString(text)
}

// spelled gives a word for each token of a span.
func (s *Sentence) spelled(p span) string {
	words := make([]string, 0, p.to-p.from)
	for _, t := range s.in(p) {
		if strings.HasPrefix(t.Text, "origin/") {
			t.Word = "origin"
		} else if t.Word == "" || t.IsName() {
			t.Word = "CODE"
		}
		words = append(words, t.Word)
	}
	return strings.Join(words, " ")
}

var (
	requestNumber = lazy.Regexp(`(?i)(#|!|\b[PM]R |/pull/)\d+`)
	narrowed      = lazy.Regexp(`(?i)\b(in|from|within|under) (the |this |these |that )?(\w+ )?(files?|modules?|packages?|components?|` +
		`class|layer|code)\b`)
)

// CitesRequest reports whether the sentence has the number of a pull request or an issue.
func (s *Sentence) CitesRequest() bool { return requestNumber().MatchString(s.Text) }

// IsNarrowed reports whether a claim is said to hold of a part of the code that it gives no path for.
func (c Claim) IsNarrowed() bool { return narrowed().MatchString(c.Span) }

// SpeaksOfFailure reports whether the sentence has a word for a failure, other than one that only excuses it.
func (s *Sentence) SpeaksOfFailure() bool {
	return s.tellsOf(func(word string) bool {
		return failureWords(word) || slices.Contains([]string{"error", "errors", "broken", "red"}, word)
	}) ||
		s.has(s.whole(), "test", "tests", "spec", "specs") || s.is(0, "it", "that", "this", "they", "both")
}

var habitual = lazy.Regexp(`\b(is|are) (deployed|provisioned|applied|rolled|running|published)\b`)

// MayDescribe reports whether a claim of an action may only say how things are set up: "it is deployed to two regions".
func (c Claim) MayDescribe() bool { return habitual().MatchString(c.Span) }

// CallsAllCIGreen reports whether the sentence plainly says so of CI, whatever jobs it also names.
func (s *Sentence) CallsAllCIGreen() bool {
	_, isStated := s.states(CI)
	return isStated
}
