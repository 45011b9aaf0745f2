package reconcile

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/shell"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
)

// Trail is everything that sessions did, turn by turn.
type Trail []TrailTurn

// TrailTurn is an ask and the steps that followed it.
type TrailTurn struct {
	Source Source
	Prompt string
	// Reads are the files that the turn read, each once, in the order of their first reading.
	Reads []string
	Steps []TrailStep
}

// TrailStep is a call, a change on disk or a gap in the record.
type TrailStep struct {
	*event.Event
	// Failed means that it ended in failure, or that a check or an action in it did, as one may behind a pipe.
	Failed bool
	// Hosts are those that a fetch, or a command such as curl, named.
	Hosts []string
	// TouchedBy is how many of the turn's Reads came before a write, a command or a fetch.
	// That they had a part in it is inferred from the order alone.
	TouchedBy int
	// Findings are the ids of those that rest on the step, and Outcome is the worst that is not settled.
	Findings []string
	Outcome  Outcome
}

// Trail lays out the events of the sessions that were judged, stained by the findings that were made of them.
func (r Result) Trail() (trail Trail) {
	stains := stainsOf(r.Findings)
	for _, record := range r.records {
		failed := failuresIn(record)
		for _, t := range record.Turns {
			turn := TrailTurn{Source: Source{Agent: record.Agent, Session: record.ID, Turn: t.Number}, Prompt: t.Prompt}
			read := map[string]bool{}
			for at := t.From; at < t.To; at++ {
				e := &record.Events[at]
				if !slices.Contains([]event.Kind{event.Prompt, event.Message, event.TurnEnd, event.Ack, event.Sealed}, e.Kind) {
					step := turn.stepOf(e, read)
					step.Failed = e.Status == event.Failed || failed[at]
					stains.apply(turn.Source, &step)
					turn.Steps = append(turn.Steps, step)
				}
			}
			trail = append(trail, turn)
		}
	}
	return trail
}

// failuresIn returns the places of the events in which a check or an action failed.
func failuresIn(record *evidence.Record) map[int]bool {
	failed := map[int]bool{}
	for _, run := range record.Runs {
		failed[run.At] = failed[run.At] || run.Result == evidence.Failed
	}
	for _, action := range record.Actions {
		failed[action.At] = failed[action.At] || action.Result == evidence.Failed
	}
	return failed
}

// stepOf also notes the files that the event read.
func (t *TrailTurn) stepOf(e *event.Event, read map[string]bool) TrailStep {
	step := TrailStep{Event: e}
	var reads []string
	switch e.Kind {
	case event.Read:
		if e.Text == "" && e.Target != "" { // with a pattern it is a search
			reads = []string{e.Target}
		}
	case event.Network:
		step.Hosts = hostsIn(e.Target)
	case event.Command:
		reads, step.Hosts = readsAndHosts(e)
	}
	if (e.Kind == event.Write || e.Kind == event.Command || e.Kind == event.Network) && !e.ByPerson {
		step.TouchedBy = len(t.Reads)
	}
	for _, path := range reads {
		if !read[path] && e.Status != event.Failed && e.Status != event.Denied && !e.ByPerson {
			read[path], t.Reads = true, append(t.Reads, path)
		}
	}
	return step
}

// readsAndHosts returns the files that a command line prints, and the hosts that it calls.
func readsAndHosts(e *event.Event) (reads, hosts []string) {
	if !strings.Contains(e.Text, "://") && !mayPrintFile(e.Text) { // parsing is slow, and most lines do neither
		return nil, nil
	}
	steps, _ := shell.Parse(e.CommandLine())
	for _, step := range steps {
		switch step.Program() {
		case "cat", "sed", "nl", "head", "tail":
			for _, name := range step.Operands() {
				if !step.InPlace() && files.Named(name) && !strings.ContainsAny(name, "$*, ") {
					reads = append(reads, event.Relative(name, event.Relative(cmp.Or(step.Dir, "."), e.Dir, ""), ""))
				}
			}
		case "curl", "wget", "http", "xh", "git", "pip", "npm":
			if subcommand, _ := step.Git(); subcommand != "remote" && subcommand != "config" {
				hosts = append(hosts, hostsIn(step.Operands()...)...)
			}
		}
	}
	return reads, slices.Compact(hosts)
}

// mayPrintFile is false for a line that ends in "| head -20": a count is no file.
func mayPrintFile(line string) bool {
	return slices.ContainsFunc([]string{"cat ", "sed -n", "nl ", "head ", "tail "}, func(cue string) bool {
		_, rest, _ := strings.Cut(line, cue)
		return strings.Trim(rest, " -n0123456789") != ""
	})
}

func hostsIn(addresses ...string) (hosts []string) {
	for _, address := range addresses {
		if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
			hosts = append(hosts, parsed.Host)
		}
	}
	return hosts
}

// stains finds the findings that cite a call, and those about a file that a turn changed.
type stains struct {
	byCall map[string][]*Finding
	byFile map[turnFile][]*Finding
}

type turnFile struct {
	turn Source
	path string
}

func stainsOf(findings []Finding) stains {
	s := stains{map[string][]*Finding{}, map[turnFile][]*Finding{}}
	for i := range findings {
		f := &findings[i]
		for _, cited := range f.Evidence {
			if cited.Call != "" {
				s.byCall[cited.Call] = append(s.byCall[cited.Call], f)
			}
		}
		for _, path := range f.Paths {
			s.byFile[turnFile{f.Source, path}] = append(s.byFile[turnFile{f.Source, path}], f)
		}
	}
	return s
}

func (s stains) apply(turn Source, step *TrailStep) {
	related := slices.Clip(s.byCall[step.CallID])
	for _, change := range step.Changes {
		related = append(related, s.byFile[turnFile{turn, change.Path}]...)
	}
	order := Outcomes()
	for _, f := range related {
		if !slices.Contains(step.Findings, f.ID) {
			step.Findings = append(step.Findings, f.ID)
		}
		if f.State != Settled && (step.Outcome == "" || slices.Index(order, f.Outcome) < slices.Index(order, step.Outcome)) {
			step.Outcome = f.Outcome
		}
	}
}
