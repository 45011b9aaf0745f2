package setup

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile"
	"github.com/orunmila-dev/orunmila/report"
)

// checkup prints each link of the chain, and counts the breaks.
type checkup struct {
	repo   *gitint.Repo
	store  capture.Store
	breaks int
}

// Doctor checks each link from the agents' hooks to the gate.
func Doctor() error {
	repo, store, err := pipeline.RepoAndStore()
	if err != nil {
		return err
	}
	c := &checkup{repo: repo, store: store}
	c.agents()
	for _, stage := range gitStages {
		c.gitHook(stage)
	}
	c.verdict("ledger", "writable, in "+store.Dir, store.CheckWritable(repo),
		"make "+store.Dir+" a folder that you can write to, or set ORUNMILA_HOME")
	_, _, invalid := pipeline.PolicyOf(repo)
	c.verdict("policy", "valid", invalid, "correct it; until then the gate uses the committed policy and the readable safeguards")
	c.losses()
	c.hookErrors()
	if c.breaks > 0 {
		fmt.Printf("\n%d broken.\n", c.breaks)
		return console.ExitFailed
	}
	fmt.Println("\nNothing is broken.")
	return nil
}

func (c *checkup) line(state, link, text string) {
	fmt.Printf("%-6s  %-14s  %s\n", state, link, report.Harmless(text))
}

func (c *checkup) broken(link, what, fix string) {
	c.breaks++
	c.line("broken", link, what)
	c.line("", "", "fix: "+fix)
}

func (c *checkup) verdict(link, whenSound string, problem error, fix string) {
	if problem != nil {
		c.broken(link, problem.Error(), fix)
	} else {
		c.line("ok", link, whenSound)
	}
}

func (c *checkup) agents() {
	covered := false
	for _, agent := range capture.Agents(c.repo.Root) {
		breaks, recorded, err := c.store.Diagnose(c.repo, agent.ID)
		if err != nil {
			c.broken("ledger", err.Error(), "make "+c.store.Dir+" a folder that you can read")
			return
		}
		for _, each := range breaks {
			c.broken(agent.ID, each.What, each.Fix)
		}
		inUse := len(agent.HookFiles) > 0 || agent.Hookless && !recorded.IsZero()
		covered = covered || inUse || agent.Hookless && agent.Found
		switch {
		case len(breaks) > 0:
		case inUse && recorded.IsZero():
			c.line("ok", agent.ID, standing(agent)+"; nothing recorded here yet")
		case inUse:
			c.line("ok", agent.ID, standing(agent)+"; last recorded "+recorded.Local().Format(time.DateTime))
		case agent.Found && agent.Hookless:
			c.line("note", agent.ID, agent.Advice)
		case agent.Found:
			c.line("note", agent.ID, "found, but not installed; to record it, run `orunmila install --agent "+agent.ID+"`")
		}
	}
	if !covered {
		c.broken("agents", "no agent's hooks start orunmila", "run `orunmila install`, with --agent ID if it finds none")
	}
}

func (c *checkup) gitHook(stage string) {
	link, install := "git "+stage, "run `orunmila install`"
	path, managed := c.repo.HookPath(stage)
	gated := wiring(c.repo, stage)
	id := listedHook(gated, stage)
	switch {
	case gated == "" && managed != nil:
		c.broken(link, "git does not reach the gate", notOursToEdit(managed, path, stage).Error())
	case gated == "":
		c.broken(link, console.ShortPath(path)+" does not start the gate", install)
	case !c.repo.Gated() && holds(gated, gitint.UngatedFile):
		c.broken(link, "skips this work tree since `orunmila uninstall`", install)
	case gated == path && !gitint.WillRun(path):
		c.broken(link, console.ShortPath(path)+" is not executable, so git skips it", "chmod +x "+console.ShortPath(path))
	case id != "" && !strings.HasSuffix(id, "-system"):
		c.line("ok", link, console.ShortPath(gated)+" lists the gate; not run, since the hook manager builds its own copy")
	default:
		if err := tryGate(c.repo, gated, stage); err != nil {
			c.broken(link, "ran "+console.ShortPath(gated)+", and "+err.Error(),
				"remove what ends it before the gate, or put orunmila on the PATH and "+install)
		} else {
			c.line("ok", link, "ran, and reaches the gate through "+console.ShortPath(gated))
		}
	}
}

func (c *checkup) hookErrors() {
	log, _ := os.ReadFile(c.store.ProblemLog())
	var recent []string
	for line := range strings.Lines(string(log)) {
		stamp, problem, _ := strings.Cut(strings.TrimSpace(line), " ")
		if at, err := time.Parse(time.RFC3339, stamp); err == nil && time.Since(at) < 24*time.Hour {
			recent = append(recent, problem)
		}
	}
	if len(recent) == 0 {
		c.line("ok", "hook errors", "none in the last day")
		return
	}
	c.broken("hook errors", fmt.Sprintf("%d in the last day; the latest is %.300s", len(recent), recent[len(recent)-1]),
		"deal with the causes in "+c.store.ProblemLog()+", then delete it")
}

// losses shows what check would say is missing.
func (c *checkup) losses() {
	j, err := pipeline.Judge(pipeline.Request{OnInvalidPolicy: func(error) {}})
	if err != nil {
		c.broken("record", err.Error(), "run `orunmila verify`")
		return
	}
	before := c.breaks
	for _, spot := range j.Coverage.BlindSpots {
		if cut := strings.LastIndex(spot.Detail, "; "); spot.Reason == reconcile.LostRecord {
			c.broken("record", spot.Detail[:cut], spot.Detail[cut+len("; "):])
		}
	}
	if c.breaks == before {
		c.line("ok", "record", "nothing that concerns "+j.Coverage.Change+" is lost")
	}
}
