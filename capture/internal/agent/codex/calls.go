package codex

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// use is a call and its event. A poll, which has no event, has the index -1.
type use struct {
	adapter.Call
	at int
	// settled means that an item told how it ended, which nothing that the model was shown can better.
	settled bool
}

// script is one piece of code mode's JavaScript.
type script struct {
	uses    []*use
	printed adapter.Words
}

// calls follows the calls whose results are still to come.
type calls struct {
	direct map[string]*use
	// scripts has the running ones under the id of the call that waits for them, and cells under their cell's.
	scripts, cells map[string]*script
	// unnamed are the recent calls of scripts, whose ids only an item can tell.
	unnamed   []*use
	processes map[string]*use
	// lastCommand is polled when a script did not print its process id.
	lastCommand *use
}

func newCalls() calls {
	return calls{direct: map[string]*use{}, scripts: map[string]*script{}, cells: map[string]*script{}, processes: map[string]*use{}}
}

func (r *reader) start(call adapter.Call) *use {
	u := &use{Call: call, at: -1}
	r.NotePlan(call)
	for _, e := range call.Started() {
		u.at, e.Dir = len(r.Events), event.Relative(cmp.Or(e.Dir, r.dir), r.dir)
		if r.Add(e); e.Kind == event.Command {
			r.lastCommand = u
		}
	}
	return u
}

// end puts an outcome into the call's event.
func (r *reader) end(u *use, end adapter.Outcome) {
	if u.at < 0 || u.settled {
		return
	}
	e, ended := &r.Events[u.at], u.Ended(end)[0]
	e.Status, e.Exit, e.Output = ended.Status, ended.Exit, ended.Output
	e.Changes, e.Hash, e.Target = ended.Changes, ended.Hash, cmp.Or(ended.Target, e.Target)
	if end.Status == event.Background {
		r.processes[e.Target] = u
	} else if end.Status != event.Unknown {
		delete(r.processes, e.Target)
	}
}

func (r *reader) called(id, tool string, args adapter.Fields) {
	switch cell := args.String("cell_id"); {
	case tool == "exec":
		r.scripts[id] = r.startScript(id, args.String("input"))
	case tool == "wait" && r.cells[cell] != nil:
		r.scripts[id] = r.cells[cell]
	default:
		r.direct[id] = r.start(newCall(id, tool, args))
	}
}

func (r *reader) startScript(id, code string) *script {
	const mostUnnamed = 64
	s := &script{}
	if strings.Contains(code, "tools[") && !r.itemized {
		r.Add(event.Event{Kind: event.Gap, Text: "a script called tools that the transcript does not name"})
	}
	for n, found := range scriptCalls(code) {
		call := newCall(event.Provisional(id+strconv.Itoa(n)), found.tool, found.args)
		switch hidden := call.Args.String("cmd command input") == ""; {
		case call.Kind() == event.Command && hidden && !r.itemized:
			r.Add(event.Event{Kind: event.Gap, Text: "a script ran commands that the transcript does not spell out"})
			fallthrough
		case call.Kind() != event.Command && call.Kind() != event.Write || hidden:
			s.uses = append(s.uses, &use{Call: call, at: -1})
		default:
			u := r.start(call)
			s.uses, r.unnamed = append(s.uses, u), append(r.unnamed[max(0, len(r.unnamed)-mostUnnamed):], u)
		}
	}
	return s
}

func (r *reader) answered(id string, shown adapter.Words) {
	if u := r.direct[id]; u != nil {
		r.shown(u, shown.String())
	} else if s := r.scripts[id]; s != nil && len(shown) > 0 {
		r.scriptAnswered(s, shown)
	}
	delete(r.direct, id)
	delete(r.scripts, id)
}

func (r *reader) scriptAnswered(s *script, shown adapter.Words) {
	header, first, _ := strings.Cut(shown[0], "\nOutput:\n")
	state, _, _ := strings.Cut(header, "\n")
	if s.printed = append(s.printed, shown[1:]...); first != "" {
		s.printed = append(s.printed, first)
	}
	if cell, running := strings.CutPrefix(state, "Script running with cell ID "); running {
		r.cells[cell] = s
		return
	}
	for i, u := range s.uses {
		switch {
		case u.Kind() == event.Write:
			r.shown(u, state+"\n"+s.printed.String())
		case len(s.uses) == 1:
			r.shown(u, s.printed.String())
		case len(s.uses) == len(s.printed):
			r.shown(u, s.printed[i])
		default: // nothing tells whose output is whose
			r.end(u, adapter.Outcome{Status: event.Unknown})
		}
	}
}

// shown takes a call's outcome from the text that the model got.
func (r *reader) shown(u *use, text string) {
	end := shownResult(text)
	switch kind := u.Kind(); {
	case u.Name == "request_user_input":
		adapter.Note(r.Events, adapter.Sentences([]byte(text)))
	case u.Name == "write_stdin":
		polled := r.processes[u.Args.String("session_id")]
		if last := r.lastCommand; polled == nil && last != nil && r.Events[last.at].Status == event.Unknown {
			polled, r.processes[u.Args.String("session_id")] = last, last
		}
		if polled != nil {
			end.Output = r.Events[polled.at].Output + end.Output
			r.end(polled, end)
		}
		return
	case end.Status != event.Unknown || kind == event.Command:
	case kind == event.Write && strings.Contains(text, "apply_patch verification failed"):
		end.Status = event.Failed
	case kind == event.Write && !strings.Contains(text, "Success. Updated"):
		end.Status = event.Started // it names its file, and no more is known
	default:
		end.Status, end.Target = event.OK, adapter.FirstString([]byte(text), "agent_id")
	}
	r.end(u, end)
}

// claim returns the call that an item tells of: the one with its id, or the latest of a script's that fits.
func (r *reader) claim(id string, fits func(*use) bool, otherwise adapter.Call) *use {
	if u := r.direct[id]; u != nil && u.Kind() == otherwise.Kind() {
		return u
	}
	for _, u := range r.processes {
		if u.ID == id && u.Kind() == otherwise.Kind() {
			return u
		}
	}
	for i, u := range slices.Backward(r.unnamed) {
		if status := r.Events[u.at].Status; u.Kind() == otherwise.Kind() && status != event.OK && status != event.Failed && fits(u) {
			r.unnamed, r.Events[u.at].CallID = slices.Delete(r.unnamed, i, i+1), id
			return u
		}
	}
	return r.start(otherwise)
}

func (r *reader) ran(it item) {
	line := string(it.Command)
	u := r.claim(it.ID, func(u *use) bool { return r.Events[u.at].Text == line }, tools.Call(it.ID, "exec_command", nil))
	r.end(u, it.outcome())
	u.settled = true
	e := &r.Events[u.at]
	e.Text, e.Dir, e.ByPerson = cmp.Or(e.Text, line), cmp.Or(it.dir(), e.Dir), it.Source == "user_shell"
	e.DurationMS = it.Duration.Secs*1000 + it.Duration.Nanos/1e6
}

func (r *reader) patched(it item) {
	changes := it.changes()
	touches := func(ending string) bool {
		return slices.ContainsFunc(changes, func(c diff.File) bool { return strings.HasSuffix(cmp.Or(c.OldPath, c.Path), ending) })
	}
	u := r.claim(it.ID, func(u *use) bool { return touches(path.Base(r.Events[u.at].Target)) }, tools.Call(it.ID, "apply_patch", nil))
	end := it.outcome()
	if e := &r.Events[u.at]; e.Target == "" && len(changes) > 0 {
		e.Target = changes[0].Path
	} else if event.IsAbs(e.Target) && !touches(e.Target) {
		end.Changes = nil // the item spells the work tree's path otherwise, so the patch's own names serve better
	}
	r.end(u, end)
	u.settled = true
}
