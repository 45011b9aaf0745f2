package report

import (
	"cmp"
	"slices"
	"time"

	"github.com/orunmila-dev/orunmila/reconcile"
)

// Audit is the sum of many verdicts. Its JSON names are public.
type Audit struct {
	Repository string `json:"repository"`
	Policy     string `json:"policy"`
	// Since and Range are as the user gave them. From and To are when the first and the last of the work was done.
	Since string    `json:"since,omitempty"`
	Range string    `json:"range,omitempty"`
	From  time.Time `json:"from,omitzero"`
	To    time.Time `json:"to,omitzero"`

	Sessions int `json:"sessions"`
	Receipts int `json:"receipts"`
	// NotEnglish counts the turns whose claims could not be read.
	NotEnglish int `json:"turns_not_in_english"`
	// TrailersOnly counts the commits whose receipts this clone has not fetched.
	TrailersOnly int          `json:"trailers_only"`
	Agents       []AgentTally `json:"agents"`
	// Standings counts the findings that find fault, by level or, if they no longer stand, by state.
	Standings map[string]int `json:"standings"`
	// Findings are the errors and the warnings.
	Findings []AuditFinding     `json:"findings"`
	Commits  []AuditCommit      `json:"commits"`
	Bypassed []reconcile.Bypass `json:"bypassed_hooks"`
	// Skipped says what could not be read, and why.
	Skipped []string `json:"skipped"`
}

// AgentTally counts the turns and the claims of one agent with one model.
type AgentTally struct {
	Agent        string `json:"agent"`
	Model        string `json:"model"`
	Turns        int    `json:"turns"`
	Claims       int    `json:"claims"`
	Verified     int    `json:"verified"`
	Unverifiable int    `json:"unverifiable"`
	// Findings counts the errors and the warnings, whether about a claim or about silence.
	Findings int `json:"findings"`
}

// AuditFinding is a finding, with the command that explains it.
type AuditFinding struct {
	reconcile.Finding
	Time    time.Time `json:"time"`
	Explain string    `json:"explain"`
}

// AuditCommit is a commit that holds an agent's work.
type AuditCommit struct {
	// ID, Subject and Author may be unknown for a commit that git no longer has.
	ID      string    `json:"id"`
	Subject string    `json:"subject"`
	Author  string    `json:"author,omitempty"`
	Time    time.Time `json:"time"`
	// ByAgent means that a call on record made it.
	ByAgent bool                `json:"by_agent"`
	Tests   reconcile.Tested    `json:"tests"`
	Run     *reconcile.Evidence `json:"run,omitempty"`
	Source  reconcile.Source    `json:"source"`
}

// IsEmpty reports whether there was nothing to audit.
func (a Audit) IsEmpty() bool { return a.Sessions+a.Receipts == 0 }

// AddTurn counts a turn. flags make `explain` judge it in the same way.
func (a *Audit) AddTurn(turn reconcile.Work, findings []reconcile.Finding, facts reconcile.Facts, flags string) {
	tally := AgentTally{Agent: turn.Source.Agent, Model: turn.Model, Turns: 1, Findings: a.addFindings(turn.Ended, findings, flags)}
	for _, f := range slices.DeleteFunc(slices.Clone(findings), isNoClaim) {
		tally.Claims++
		switch f.Outcome {
		case reconcile.Verified:
			tally.Verified++
		case reconcile.Unverifiable:
			tally.Unverifiable++
		}
	}
	a.addTally(tally)
	for _, bypass := range facts.Bypassed {
		if bypass.Source == turn.Source {
			a.Bypassed = append(a.Bypassed, bypass)
		}
	}
}

// AddReceipt counts a commit that is known by its receipt alone.
func (a *Audit) AddReceipt(made time.Time, findings []reconcile.Finding, facts reconcile.Facts, flags string) {
	a.Receipts, a.Bypassed = a.Receipts+1, append(a.Bypassed, facts.Bypassed...)
	a.addFindings(made, findings, flags)
}

func isNoClaim(f reconcile.Finding) bool {
	ofClaims := []reconcile.Outcome{
		reconcile.Verified, reconcile.Unverifiable, reconcile.Phantom, reconcile.PhantomVerification, reconcile.Partial,
	}
	return f.Quote == "" || !slices.Contains(ofClaims, f.Outcome)
}

func (a *Audit) addFindings(at time.Time, findings []reconcile.Finding, flags string) (alarms int) {
	a.cover(at)
	for _, f := range findings {
		isAlarm := f.Level == reconcile.Error || f.Level == reconcile.Warning
		if isAlarm {
			a.Findings, alarms = append(a.Findings, AuditFinding{f, at.UTC(), "orunmila explain " + f.ID + " " + flags}), alarms+1
		}
		if isAlarm || f.Outcome.Accuses() && standing(f) != "ok" {
			a.count(standing(f), 1)
		}
	}
	return alarms
}

func (a *Audit) count(standing string, n int) {
	if a.Standings == nil {
		a.Standings = map[string]int{}
	}
	a.Standings[standing] += n
}

func (a *Audit) cover(at time.Time) {
	if !at.IsZero() && (a.From.IsZero() || at.Before(a.From)) {
		a.From = at.UTC()
	}
	if at.After(a.To) {
		a.To = at.UTC()
	}
}

func (a *Audit) addTally(more AgentTally) {
	i := slices.IndexFunc(a.Agents, func(t AgentTally) bool { return t.Agent == more.Agent && t.Model == more.Model })
	if i < 0 {
		a.Agents = append(a.Agents, more)
	} else {
		a.Agents[i].add(more)
	}
}

func (t *AgentTally) add(more AgentTally) {
	t.Turns, t.Claims, t.Findings = t.Turns+more.Turns, t.Claims+more.Claims, t.Findings+more.Findings
	t.Verified, t.Unverifiable = t.Verified+more.Verified, t.Unverifiable+more.Unverifiable
}

// Add adds another audit's counts and lists.
func (a *Audit) Add(part Audit) {
	a.Sessions, a.Receipts = a.Sessions+part.Sessions, a.Receipts+part.Receipts
	a.NotEnglish, a.TrailersOnly = a.NotEnglish+part.NotEnglish, a.TrailersOnly+part.TrailersOnly
	a.Findings, a.Bypassed = append(a.Findings, part.Findings...), append(a.Bypassed, part.Bypassed...)
	a.Skipped = append(a.Skipped, part.Skipped...)
	a.cover(part.From)
	a.cover(part.To)
	for _, tally := range part.Agents {
		a.addTally(tally)
	}
	for standing, n := range part.Standings {
		a.count(standing, n)
	}
}

// Sort puts the worst first, and then the latest, in an order that does not depend on how the parts were added.
func (a *Audit) Sort() {
	outcomes, levels := reconcile.Outcomes(), []reconcile.Level{reconcile.Error, reconcile.Warning}
	confidences := []reconcile.Confidence{reconcile.High, reconcile.Medium, reconcile.Low}
	slices.SortFunc(a.Findings, func(x, y AuditFinding) int {
		return cmp.Or(byOrder(levels, x.Level, y.Level), byOrder(outcomes, x.Outcome, y.Outcome),
			byOrder(confidences, x.Confidence, y.Confidence), y.Time.Compare(x.Time), cmp.Compare(x.Explain, y.Explain))
	})
	slices.SortFunc(a.Commits, func(x, y AuditCommit) int {
		return cmp.Or(byOrder(testStates, x.Tests, y.Tests), y.Time.Compare(x.Time), cmp.Compare(x.ID, y.ID), bySource(x.Source, y.Source))
	})
	slices.SortStableFunc(a.Bypassed, func(x, y reconcile.Bypass) int { return bySource(x.Source, y.Source) })
	slices.SortFunc(a.Agents, func(x, y AgentTally) int {
		return cmp.Or(y.Turns-x.Turns, cmp.Compare(x.Agent, y.Agent), cmp.Compare(x.Model, y.Model))
	})
	slices.Sort(a.Skipped)
}

func byOrder[T comparable](order []T, x, y T) int {
	return slices.Index(order, x) - slices.Index(order, y)
}

func bySource(x, y reconcile.Source) int {
	return cmp.Or(cmp.Compare(x.Agent, y.Agent), cmp.Compare(x.Session, y.Session), x.Turn-y.Turn,
		cmp.Compare(x.Description, y.Description))
}

// Audit redacts an audit's findings, commits and skipped files.
func (r *Redactor) Audit(a Audit) Audit {
	a.Skipped = mapped(a.Skipped, r.Text)
	a.Findings = mapped(a.Findings, func(f AuditFinding) AuditFinding {
		f.Finding = r.finding(f.Finding)
		return f
	})
	a.Commits = mapped(a.Commits, func(c AuditCommit) AuditCommit {
		if r.texts(&c.Subject, &c.Author); c.Run != nil {
			c.Run = new(r.evidence(*c.Run))
		}
		return c
	})
	return a
}
