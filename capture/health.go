package capture

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/capture/internal/statefile"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/shell"
)

// Agent is one agent that orunmila knows, as it stands in a work tree.
type Agent struct {
	ID string
	// Sees and Misses say what its record holds and lacks.
	Sees, Misses string
	// Tried says whether its client was run for real, read from real files, or built from documents.
	Tried string
	// Advice is what a user has to know or do for it to be recorded.
	Advice string
	// Found means that it is in use on this machine or in the work tree.
	Found bool
	// Hookless means that it has no settings file in which to register hooks.
	Hookless bool
	// HookFiles are its settings files that start orunmila.
	HookFiles []string
}

// Break is something that keeps work from being recorded or gated, and what to do about it.
type Break = adapter.Obstacle

// registration is one settings file that starts orunmila.
type registration struct {
	place         adapter.Place
	path, program string
}

// Agents lists every agent. With no root, only the user's own settings are looked at.
func Agents(root string) (agents []Agent) {
	for _, a := range adapters() {
		agent := Agent{ID: a.ID, Sees: a.Sees, Misses: a.Misses, Tried: a.Tried, Advice: a.Advice, Hookless: a.Configure == nil,
			Found: a.Found != nil && a.Found(placeOf(root, false))}
		for _, r := range registrations(a, root) {
			agent.HookFiles = append(agent.HookFiles, r.path)
		}
		agents = append(agents, agent)
	}
	return agents
}

func registrations(a adapter.Adapter, root string) (found []registration) {
	for _, global := range []bool{false, true} {
		if a.Configure == nil || root == "" && !global {
			continue
		}
		place := placeOf(root, global)
		edit := a.Configure(place, "")
		if program := edit.Program(); program != "" && (len(found) == 0 || found[0].path != edit.Path) {
			found = append(found, registration{place: place, path: edit.Path, program: program})
		}
	}
	return found
}

// Diagnose follows the chain from an agent's hooks to the ledger. It also returns when the agent was last recorded in the work tree.
func (s Store) Diagnose(repo *gitint.Repo, agent string) (breaks []Break, lastRecorded time.Time, err error) {
	a, err := adapterFor(agent)
	if err != nil {
		return nil, lastRecorded, err
	}
	refs, err := s.Sessions(repo)
	refs = slices.DeleteFunc(refs, func(ref Ref) bool { return ref.Agent != agent })
	for _, ref := range refs {
		lastRecorded = later(lastRecorded, statefile.Modified(ref.recorded))
	}
	const flushing = time.Minute // an agent may write its transcript a little after the hook
	accountedFor := lastRecorded.Add(flushing)
	for _, r := range registrations(a, repo.Root) {
		own := r.breaks(a)
		if breaks, accountedFor = append(breaks, own...), later(accountedFor, statefile.Modified(r.path)); len(own) == 0 {
			breaks = nil // one working registration is enough
			if missed, at := unrecorded(refs, accountedFor); missed != "" {
				breaks = []Break{{
					What: fmt.Sprintf("session %s was at work at %s, and no hook recorded it", missed, at.Local().Format(time.DateTime)),
					Fix:  strings.TrimSpace("restart the agent, so that it loads the hooks, and give it a prompt. " + a.Advice),
				}}
			}
			break
		}
	}
	return breaks, lastRecorded, err
}

func (r registration) breaks(a adapter.Adapter) []Break {
	install := "run `orunmila install --agent " + a.ID + "`"
	if r.place.Global {
		install = "run `orunmila install --global --agent " + a.ID + "`"
	}
	if steps, _ := shell.Parse(r.program); len(steps) == 1 {
		if _, err := exec.LookPath(steps[0].Args[0]); err != nil {
			return []Break{{What: fmt.Sprintf("its hooks start %s, which is not found", r.program), Fix: install}}
		}
	}
	command := hookCommand(r.program, a)
	switch applied, err := a.Configure(r.place, command).Applied(); {
	case err != nil:
		return []Break{{What: fmt.Sprintf("%s cannot be read: %v", r.path, err), Fix: "repair that file"}}
	case !applied:
		return []Break{{What: "some of its hooks are missing or out of date in " + r.path, Fix: install}}
	case a.Obstacles != nil:
		return a.Obstacles(r.place, command)
	}
	return nil
}

// unrecorded returns a session whose transcript shows work after a time. A file's own time is not enough: clients touch it on exit.
func unrecorded(newestFirst []Ref, after time.Time) (id string, at time.Time) {
	const mostRead = 5
	for _, ref := range newestFirst[:min(len(newestFirst), mostRead)] {
		if !statefile.Modified(ref.transcript).After(after) {
			continue
		}
		ref.recorded = ""
		session, _ := ref.Load()
		for _, e := range slices.Backward(session.Events) {
			if e.Time.After(after) && !e.ByPerson && e.Kind != event.Disk {
				return ref.ID, e.Time
			}
		}
	}
	return "", at
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// CheckWritable tries to write where a work tree's sessions go.
func (s Store) CheckWritable(repo *gitint.Repo) error {
	if err := os.MkdirAll(s.treeDir(repo), 0o700); err != nil {
		return err
	}
	probe, err := os.CreateTemp(s.treeDir(repo), "probe")
	if err != nil {
		return err
	}
	defer os.Remove(probe.Name())
	defer probe.Close()
	_, err = probe.WriteString("probe")
	return err
}
