package capture

import (
	"cmp"
	"slices"

	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/gitcall"
)

// PlannedCommit is a commit that an agent's command is about to make.
type PlannedCommit struct {
	Repo           *gitint.Repo
	Agent, Session string
	// Message is empty if the command does not spell it out, or may first change the files that it describes.
	Message string
	// Amends means that it replaces HEAD.
	Amends bool

	plan     gitcall.Plan
	call     event.Event
	recorder recorder
}

func (r recorder) commitIn(events []event.Event) *PlannedCommit {
	i := slices.IndexFunc(events, func(e event.Event) bool { return e.Kind == event.Command && e.Status == event.Started })
	if i < 0 {
		return nil
	}
	call := events[i]
	plan, commits := gitcall.Foresee(call.CommandLine(), event.Relative(cmp.Or(call.Dir, r.delivery.Dir, "."), r.repo.Root, ""))
	if repo, err := gitint.Find(plan.Dir); !commits || err != nil || repo.Root != r.repo.Root {
		return nil
	}
	return &PlannedCommit{Repo: r.repo, Agent: r.ID, Session: r.delivery.Session, Message: plan.Message, Amends: plan.Amends,
		plan: plan, call: call, recorder: r}
}

// Files returns what the commit will hold: what is staged, and what its command stages first.
func (c *PlannedCommit) Files() ([]diff.File, error) {
	staged, err := c.Repo.Staged()
	if err != nil || !c.plan.Stages() || c.Repo.Replaying() {
		return staged, err
	}
	changed, err := c.Repo.WorkTree()
	return c.plan.Holds(staged, changed, c.Repo.Root), err
}

// Reply returns what the hook must print to show the user a text, or to refuse the command with it. A refusal is recorded.
func (c *PlannedCommit) Reply(text string, refuse bool) (reply []byte, err error) {
	if refuse {
		c.call.Status = event.Denied
		err = c.recorder.record([]event.Event{c.call})
	}
	return c.recorder.Reply(text, refuse), err
}
