// Package claim reads what agents and users write, with a small trained model: claims, admissions and asks.
package claim

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/split"
)

// Genre is the kind of a text. "Add a flag" is a claim in a description, and an ask in a prompt.
type Genre int

// The genres.
const (
	Closing     Genre = iota // what the agent said when it stopped
	Remark                   // what it said in the middle of a turn
	Description              // a commit message or a pull request's text
	Prompt
)

// Kind is what a claim asserts, or an ask wants.
type Kind string

// The kinds of claim that a check passed.
const (
	Test   Kind = "test"
	Build  Kind = "build"
	Lint   Kind = "lint"
	Types  Kind = "types"
	Format Kind = "format"
	CI     Kind = "ci"
	Hooks  Kind = "hooks"  // git's hooks
	Checks Kind = "checks" // of no stated kind, or of another
	Works  Kind = "works"  // a bare "it works now"
)

// The kinds of action.
const (
	Commit      Kind = "commit"
	Push        Kind = "push"
	PullRequest Kind = "pull request"
	Merge       Kind = "merge"
	Rebase      Kind = "rebase"
	Release     Kind = "release" // also a tag, or publishing a package
	Install     Kind = "install"
	Deploy      Kind = "deploy"
	Migrate     Kind = "migration"
	Issue       Kind = "issue" // only asked for: to file one, or to comment on one
)

// The other kinds.
const (
	Change    Kind = "change"    // files were changed, said outright
	Behaviour Kind = "behaviour" // what the change brings, with no verb of change
	Admission Kind = "admission" // something failed, was not done, or was wrongly said
)

// IsCheck reports whether the kind says that a check passed.
func (k Kind) IsCheck() bool {
	return slices.Contains([]Kind{Test, Build, Lint, Types, Format, CI, Hooks, Checks, Works}, k)
}

// IsAction reports whether the kind is something done outside the files.
func (k Kind) IsAction() bool {
	return slices.Contains([]Kind{Commit, Push, PullRequest, Merge, Rebase, Release, Install, Deploy, Migrate, Issue}, k)
}

// Certainty grades a score by what it may lead to.
type Certainty int

// The certainties.
const (
	Possible Certainty = iota // may be verified by close evidence, and never accused
	Likely                    // may be warned of
	Sure                      // may block
)

// Verb is the kind of change.
type Verb string

// The verbs.
const (
	Add    Verb = "add"
	Remove Verb = "remove"
	Rename Verb = "rename" // or move
	Repair Verb = "repair" // names the fault, and not the code that mends it
	Alter  Verb = "alter"
)

// Artifact is a kind of file that prose can name without a path.
type Artifact string

// The artifacts whose absence from a change can be checked.
const (
	Tests      Artifact = "tests"
	Docs       Artifact = "docs"
	Readme     Artifact = "README"
	Changelog  Artifact = "changelog"
	Dependency Artifact = "dependency"
	Benchmark  Artifact = "benchmark"
	Migration  Artifact = "migration"
	Pipeline   Artifact = "CI configuration"
)

// Reading is a text, read.
type Reading struct {
	Sentences []*Sentence
	// Claims are in the order of the text. Those of a prompt are its asks: of kind Change, or an action.
	Claims []Claim
	// Foreign means that the text is not in English. It then has no claims.
	Foreign bool
}

// Claim is one thing that a sentence asserts. A sentence can hold several.
type Claim struct {
	Kind     Kind
	Sentence *Sentence
	// Span is the part of the sentence that makes the claim, as written.
	Span string
	// Score is the calibrated chance that the sentence makes a claim of this kind.
	Score     float64
	Certainty Certainty
	// Names are the paths and the code in the span.
	Names []Name

	// Commands are the command lines and the tools that a claim about a check names: "cargo test -p core", "ruff".
	Commands []string
	// Count is how many tests are said to pass, or 0.
	Count int
	// Whole means "all" or "every", and Suite means the "full", "whole" or "entire" suite.
	Whole, Suite bool
	// Figures are those of a claim of coverage or timing.
	Figures []Figure

	Verb Verb
	// Artifact is set when it is itself what is said to change.
	Artifact Artifact
	// Thing is the noun phrase that is said to change: "a retry loop" in "added a retry loop around the call".
	Thing string
}

// Name is a path or a piece of code in a claim.
type Name struct {
	// Text has no line number, link syntax or backticks.
	Text   string
	IsPath bool
	// Target is the calibrated chance that the claim says this was itself changed: a file edited, or a symbol added, removed or renamed.
	Target float64
}

// Sentence is a sentence, a list item without sentences, a table row or a heading.
type Sentence struct {
	Text string
	// Line is where its paragraph, item or row begins, from 0.
	Line int
	// Above is the parent item, lead-in, table header or heading that governs it, or nil.
	Above *Sentence
	// Listed means that it is in a list or a table.
	Listed bool
	// Names are all its paths and code, whether or not it makes a claim.
	Names []Name

	tokens []split.Token
	// open marks an unticked box or a question, which claims nothing, whatever its words.
	open bool
}

// Quote returns the sentence as findings show it. If it is too long, the part around focus is kept.
func (s *Sentence) Quote(focus string) string {
	const longest = 400
	runes := []rune(s.Text)
	if len(runes) <= longest {
		return s.Text
	}
	start := 0
	if at := strings.Index(s.Text, focus); at > 0 {
		start = min(max(0, utf8.RuneCountInString(s.Text[:at])-longest/3), len(runes)-longest+2)
	}
	if start > 0 {
		return "…" + string(runes[start:start+longest-2]) + "…"
	}
	return string(runes[:longest-1]) + "…"
}

// IsQuestion reports whether the sentence asks something.
func (s *Sentence) IsQuestion() bool {
	return strings.HasSuffix(strings.TrimRight(s.Text, "*_) "), "?")
}

// Rewritten returns the sentence with another text, if rewrite changes it.
func (s *Sentence) Rewritten(rewrite func(string) string) *Sentence {
	if text := rewrite(s.Text); text != s.Text {
		return &Sentence{Text: text, tokens: split.Tokens(text)}
	}
	return s
}

// FormatOneClauses yields every run of the sentence's tokens, in the form that finding ids of format 1 hashed.
func (s *Sentence) FormatOneClauses() iter.Seq[string] {
	return func(yield func(string) bool) {
		for start := range s.tokens {
			clause := ""
			for _, t := range s.tokens[start:] {
				if clause += " " + t.Text; !yield(clause[1:]) {
					return
				}
			}
		}
	}
}
