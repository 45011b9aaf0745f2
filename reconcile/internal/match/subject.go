package match

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// Subject is what a claim or an ask says about a change, in the form that an index is searched by.
type Subject struct {
	Verb     claim.Verb
	Artifact claim.Artifact
	// Files are said to change, and Objects are symbols said to be added, removed or renamed.
	Files, Objects []string
	// Whole is a file said to be created or deleted.
	Whole string
	// Doubtful are the files that may only be entries put into a list, or part of an explanation.
	Doubtful []string
	// Symbols is all the code that it names.
	Symbols []string
	// Words are its telling words, and Thing those of what is said to change.
	Words, Thing []string
}

const (
	// likelyTarget is the score from which a name is taken for what changed.
	likelyTarget = 0.5
	// SureTarget is the score from which its absence may block.
	SureTarget = 0.75
	// PlainTarget is the score from which it is no mere mention, whatever else is known.
	PlainTarget = 0.88
)

var (
	intoList = lazy.Regexp(`^\S*( \S+){0,3} (to|from|into|as)\b`)
	// explanation matches the words before a name that is in a subordinate clause.
	explanation = lazy.Regexp(`\s(that|which|because|since|like|unlike)\s[^,;:—]*$`)
	// afterFile may follow a path that is itself the thing. In "x.json support" it is not.
	afterFile = lazy.Regexp(`^\S*($| [^a-z]| \w+ly\b| (too|again|altogether|containing)\b|` +
		` (files?|modules?|scripts?|folder|directory|package|page|docs?|workflow|component|tests?|spec|entry|section)$)`)
)

// settingName matches a long constant or a test file's name, neither of which can be a function around a change.
var settingName = lazy.Regexp(`^[A-Z]+(_[A-Z0-9]+){2,}$|^\w+_(spec|test)$`)

// SubjectOf prepares a claim for searching.
func SubjectOf(c claim.Claim) Subject {
	s := Subject{Verb: c.Verb, Artifact: c.Artifact}
	for _, name := range c.Names {
		isThing := strings.Contains(c.Thing, name.Text)
		switch {
		case !name.IsPath:
			s.Symbols = append(s.Symbols, name.Text)
			if isObject(name, c.Verb, isThing) {
				s.Objects = append(s.Objects, name.Text)
			}
		case name.Target >= likelyTarget:
			s.Files = append(s.Files, name.Text)
			s.placeFile(c, name)
		}
	}
	s.Words, s.Thing = claim.Stems(c.Span), claim.Stems(c.Thing)
	return s
}

// placeFile notes what the words around a file's name say of it.
func (s *Subject) placeFile(c claim.Claim, name claim.Name) {
	const farthest = 12 // words; a name that comes later is in an explanation
	before, after, _ := strings.Cut(c.Span, name.Text)
	_, head, isThing := strings.Cut(c.Thing, name.Text)
	isAddedOrRemoved := isThing && !strings.Contains(c.Thing, "(") && (c.Verb == claim.Add || c.Verb == claim.Remove)
	first := strings.Index(c.Span, s.Files[0])
	isUnderAnother := len(s.Files) > 1 && first < strings.Index(c.Span, c.Thing) && (c.Verb == claim.Add || c.Verb == claim.Remove)
	switch {
	case len(strings.Fields(before)) > farthest && len(s.Files) == 1, explanation().MatchString(before), isUnderAnother:
		s.Doubtful = append(s.Doubtful, name.Text)
	case !isAddedOrRemoved:
	case intoList().MatchString(after) || !afterFile().MatchString(head):
		s.Doubtful = append(s.Doubtful, name.Text)
	default:
		s.Whole = name.Text
	}
}

// isObject reports whether a symbol must be in the changed lines. The name of a function that was only altered may lie outside them.
func isObject(name claim.Name, verb claim.Verb, isThing bool) bool {
	switch {
	case isThing && settingName().MatchString(name.Text):
		return true
	case verb == claim.Alter || verb == claim.Repair:
		return false
	case isThing && verb == claim.Add && !strings.Contains(name.Text, " "):
		return name.Target >= likelyTarget/2
	}
	return name.Target >= SureTarget || isThing && name.Target >= likelyTarget
}

// Telling returns the words whose absence says something.
func (s Subject) Telling() []string { return slices.DeleteFunc(slices.Clone(s.Words), terms.IsWeak) }

// IsVague reports whether there is nothing to look for.
func (s Subject) IsVague() bool {
	return len(s.Files)+len(s.Symbols)+len(s.Telling()) == 0 && s.Artifact == ""
}
