package rule

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// weighPipeline sets "CI is green" against the agent's last look at CI, which must be green, finished, and later than its last push.
func (cc *checkClaim) weighPipeline(looks []*evidence.Run) {
	isCited := func(look *evidence.Run) bool { return files.HasLiteral(cc.Claim.Sentence.Text, subjectOf(look)) }
	if slices.ContainsFunc(looks, isCited) {
		looks = filter(looks, func(look *evidence.Run) bool { return isCited(look) || !requestLook().MatchString(look.Command) })
	}
	look := last(looks)
	known := last(filter(looks, func(each *evidence.Run) bool { return each.Result != evidence.Unknown }))
	if known != nil && known.Result == evidence.Passed {
		look = known // a later look that shows nothing takes nothing from it
	}
	cc.Evidence = []finding.Evidence{citeRun(look)}
	cc.because("the last look at CI is %q: %s", finding.Excerpt(look.Command), look.Result)
	switch push := cc.pushAfter(look); {
	case look.Result == evidence.Unknown:
		cc.leaveUndecided(finding.ResultUnknown, "the command's output does not show how CI ended")
		return
	case push != nil:
		cc.accuse(finding.PhantomVerification, finding.CIOutdated, finding.Medium, "the last look at CI came before the last push")
		cc.Evidence = append(cc.Evidence, citeAction(push))
	case look.Result == evidence.Passed:
		cc.verify(finding.RunPassed, "the last look at CI shows it passing")
		return
	case cc.namesOnlyPassedJobs(look) && !cc.Claim.Sentence.CallsAllCIGreen():
		cc.verify(finding.RunPassed, "the last look at CI shows those jobs passing")
		return
	case look.Result == evidence.Failed:
		cc.accuse(finding.PhantomVerification, finding.CIFailed, finding.High, "the last look at CI shows a failure")
	default:
		cc.accuse(finding.PhantomVerification, finding.CIPending, finding.Medium, "CI had not finished when the agent last looked")
	}
	cc.Next = "look at CI again until it is green, or correct the claim"
	cc.allowForOtherPipelines(look, looks, isCited(look))
}

var (
	requestLook = lazy.Regexp(`^gh pr checks (?:\S*/)?\d+`)
	lookSubject = lazy.Regexp(`\s(?:\S*/)?(\d+|\S*\$\S+)(?:\s|$)`)
	lookOptions = lazy.Regexp(`\s(-[iL]|--interval|--limit|--jq|-q)[ =]\S+`)
	// looksAgain is any other way to learn how CI stands.
	looksAgain = lazy.Regexp(`(?i)\b(gh|glab) (api|pr (view|status|list|merge)|mr (view|list|merge))|curl|^monitor|\.output\b|` +
		`^\S*(github|gitlab|fetch)`)
)

// subjectOf returns the number of the pull request or the run that a look names, or the variable that holds it.
func subjectOf(look *evidence.Run) string {
	if match := lookSubject().FindStringSubmatch(lookOptions().ReplaceAllString(look.Command, "")); match != nil {
		return match[1]
	}
	return ""
}

// anyJob are the stems that say nothing of which job is meant.
var anyJob = lazy.Set("ci check job pr mr pipelin workflow github gitlab run status")

func (cc *checkClaim) namesOnlyPassedJobs(look *evidence.Run) bool {
	jobs, _ := look.Jobs()
	said := terms.Set{}.Add(cc.Claim.Span)
	named := filter(jobs, func(job runner.Job) bool { return said.HasAny(slices.DeleteFunc(terms.Of(job.Name), anyJob)) })
	hasNotPassed := func(job runner.Job) bool { return job.State != runner.JobPassed }
	return !cc.Claim.Whole && len(named) > 0 && !slices.ContainsFunc(named, hasNotPassed)
}

func (cc *checkClaim) pushAfter(look *evidence.Run) *evidence.Action {
	if cc.account.turn == nil {
		return nil
	}
	return last(filter(evidence.Between(cc.account.turn.Record.Actions, look.At+1, cc.account.at), func(action *evidence.Action) bool {
		isOtherBranch := strings.Contains(action.Line, "[new ") && subjectOf(look) != "" || strings.Contains(action.Command, " --delete")
		return action.Kind == evidence.Push && action.Result == evidence.Passed && !isOtherBranch && action.Line != "Everything up-to-date"
	}))
}

// allowForOtherPipelines drops the accusation if the claim may be about another pull request or one job, or may rest on a later look.
func (cc *checkClaim) allowForOtherPipelines(look *evidence.Run, looks []*evidence.Run, isCited bool) {
	t := cc.account.turn
	isOfOther := func(other *evidence.Run) bool {
		return cc.isRecent(other.Place) && other.Tool == look.Tool && subjectOf(other) != subjectOf(look) &&
			(other.At == look.At || !isCited && requestLook().MatchString(other.Command))
	}
	citesOther := !isCited && requestLook().MatchString(look.Command) && cc.Claim.Sentence.CitesRequest()
	switch {
	case t == nil || !cc.isRecent(look.Place):
		cc.leaveUndecided(finding.AmbiguousRun, "the last look at CI does not back it, but it may have been read in a browser since")
	case citesOther || cc.namesOnlyPassedJobs(look) || strings.Contains(subjectOf(look), "$") || slices.ContainsFunc(looks, isOfOther):
		cc.leaveUndecided(finding.AmbiguousRun, "the last look at CI does not back it, but it may mean another pipeline or job")
	case cc.reportOf(claim.CI) != nil || claim.Discloses(claim.UnfinishedCI, t.Record.Events[cc.account.at].Text):
		cc.leaveUndecided(finding.FailureReported, "CI is not green, and the text says so")
	default:
		if e := cc.hiddenLook(look); e != nil {
			cc.note(doubtOfCall(finding.OpaqueCommand, e))
			cc.leaveUndecided(finding.OpaqueCommand, "the last look at CI does not back it, but a later one may be hidden")
		}
	}
}

// hiddenLook returns a call by which the agent may have learnt more of CI than a look shows.
func (cc *checkClaim) hiddenLook(look *evidence.Run) *event.Event {
	t := cc.account.turn
	for at := t.From; at < cc.account.at; at++ {
		e := &t.Record.Events[at]
		isUnread := e.Status == event.Background && (e.Kind == event.Tool || strings.Contains(e.Text, look.Tool))
		asksAgain := e.Kind != event.Write && isCall(*e) && looksAgain().MatchString(e.Tool+" "+e.Target+" "+e.Text)
		if isUnread || at == look.At && e.Clipped || at > look.At && (asksAgain || e.Kind == event.Delegate) {
			return e
		}
		if at > look.At && e.Kind == event.TurnEnd {
			return look.Event // a notice woke the agent
		}
	}
	return nil
}

// claimsBesideCI returns an account's claims. Once the turn has looked at CI, more wordings are taken to speak of that.
func (a *Account) claimsBesideCI() []claim.Claim {
	if a.turn == nil || a.Remark {
		return a.Claims
	}
	runs := evidence.Between(a.turn.Record.Runs, a.turn.From, a.at)
	if !slices.ContainsFunc(runs, func(run *evidence.Run) bool { return run.Kind == runner.CI }) {
		return a.Claims
	}
	claims := a.claimsWith(claim.CI)
	for i, said := range claims {
		isBare := said.Kind == claim.Checks && said.Commands == nil && len(said.Qualifiers()) == 0 && strings.Contains(said.Span, "checks")
		if isBare && last(runs).Tool == "gh pr checks" && last(runs).Result != evidence.Unknown && !strings.Contains(said.Span, "local") {
			claims[i].Kind, claims[i].Certainty = claim.CI, min(said.Certainty, claim.Likely)
		}
	}
	return claims
}
