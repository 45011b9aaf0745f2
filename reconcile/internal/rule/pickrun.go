package rule

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/shell"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// candidates returns the runs that a claim may speak of, narrowed by the command, the count and the words that it gives.
func (cc *checkClaim) candidates() []*evidence.Run {
	runs := cc.runsOf(cc.Claim.Kind)
	isRecent := func(run *evidence.Run) bool { return cc.isRecent(run.Place) }
	named := cc.namedRuns()
	if len(named) == 0 && len(cc.Claim.Commands) > 0 && isGeneric(cc.Claim.Kind) {
		return nil // the command is all that says which check is meant
	}
	if len(named) > 0 && (isRecent(last(named)) || !slices.ContainsFunc(runs, isRecent)) {
		replacesNamed := func(run *evidence.Run) bool { return precedes(last(named).Place, run.Place) && run.Covers(last(named)) }
		runs = slices.Concat(named, filter(runs, replacesNamed))
	}
	runs = cc.standing(filter(runs, cc.isInNamedLanguage))
	narrow := func(fits func(*evidence.Run) bool) bool {
		fitting := filter(runs, fits)
		if len(fitting) > 0 {
			runs = fitting
		}
		return len(fitting) > 0
	}
	narrow(isRecent)
	if cc.Claim.Count > 0 && narrow(func(run *evidence.Run) bool { return run.Result == evidence.Passed && cc.countsLike(run) }) {
		return runs
	}
	qualifiers := cc.Claim.Qualifiers()
	narrow(func(run *evidence.Run) bool {
		return terms.Set{}.Add(run.Command + " " + run.Dir + " " + run.Language).HasAny(qualifiers)
	})
	return runs
}

func (cc *checkClaim) countsLike(run *evidence.Run) bool {
	count := cc.Claim.Count
	hasCount := func(t runner.Tally) bool { return t.Passed == count }
	return count > 0 && (hasCount(run.Total()) || slices.ContainsFunc(run.Tallies, hasCount))
}

// pick returns the last candidate.
// If that tells nothing, a pass on the same code still stands, and so does a failure that it does not cover.
func (cc *checkClaim) pick(runs []*evidence.Run) *evidence.Run {
	latest, telling := last(runs), last(filter(runs, isConclusive))
	if telling == nil || len(cc.codeAfter(telling)) > 0 {
		return latest
	}
	if telling.Result == evidence.Failed && latest.Result == evidence.Unknown && latest.Covers(telling) {
		return latest
	}
	return telling
}

// namedRuns returns the runs of the command that a claim names. A program that no table knows is a check if the agent calls it one.
func (cc *checkClaim) namedRuns() []*evidence.Run {
	isNamed := func(typed string) bool {
		return slices.ContainsFunc(cc.Claim.Commands, func(command string) bool { return spells(typed, command) })
	}
	if len(cc.Claim.Commands) == 0 {
		return nil
	}
	named := filter(cc.runs, func(run *evidence.Run) bool { return !run.Elsewhere && isNamed(run.Command+" "+run.Tool) })
	if ofKind := filter(named, func(run *evidence.Run) bool { return answers(run, cc.Claim.Kind) }); len(ofKind) > 0 {
		return ofKind
	}
	if len(named) > 0 || cc.account.turn == nil || len(cc.known) > 0 {
		return filter(named, func(run *evidence.Run) bool { return !run.Implied })
	}
	r := cc.account.turn.Record
	for at := max(0, cc.account.at-LookBack); at < cc.account.at; at++ {
		if e := &r.Events[at]; e.Kind == event.Command && e.Status != event.Denied && isNamed(e.Text) {
			named = append(named, evidence.AsRuns(evidence.Place{At: at, Event: e}, isNamed)...)
		}
	}
	return named
}

// knownChecks returns the checks that a claim's commands are, as far as the tables know them.
func knownChecks(commands []string) (known []runner.Check) {
	for _, command := range commands {
		steps, _ := shell.Parse(command)
		for _, step := range steps {
			if check, isCheck := runner.Identify(step, nil); isCheck {
				known = append(known, check)
			}
		}
	}
	return known
}

// isInNamedLanguage keeps pytest from backing a claim about cargo test.
func (cc *checkClaim) isInNamedLanguage(run *evidence.Run) bool {
	isOther := func(named runner.Check) bool {
		return !named.Task && named.Language != "" && named.Language != run.Language
	}
	return run.Language == "" || run.Task || len(cc.known) == 0 || len(filter(cc.known, isOther)) < len(cc.known)
}

// spells reports whether a command line has the words of a command in it, in order.
func spells(typed, command string) bool {
	unquoted := strings.NewReplacer(`"`, "", "'", "")
	typed = unquoted.Replace(typed)
	for word := range strings.FieldsSeq(unquoted.Replace(command)) {
		isSetting := strings.Contains(word, "=") && !strings.HasPrefix(word, "-")
		_, rest, found := strings.Cut(typed, word)
		switch {
		case found:
			typed = rest
		case !isSetting && !strings.Contains(word, "…") && word != "...":
			return false
		}
	}
	return true
}
