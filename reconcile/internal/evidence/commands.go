package evidence

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

func (r *reader) addCommand(p Place) {
	if p.Event.Status == event.Denied {
		return
	}
	l := parse(p)
	for _, s := range l.steps {
		r.trackStash(s)
		if check, ok := runner.Identify(s.Step, r.custom); ok {
			s.check = new(check)
		} else if s.firesHooks() && !slices.ContainsFunc(l.steps[:s.index], (*step).firesHooks) {
			s.check, s.byHook = &runner.Check{Tool: "git hook", Task: true}, true
		}
		if s.check != nil {
			// Any folder but a scratch one may be a second checkout of this work.
			s.dir = r.pathFrom(s, cmp.Or(s.check.Dir, "."))
			s.elsewhere = r.stashes > 0 || isScratch(s.dir) && !r.namesThisTree(s) || r.inOtherTree(s)
			l.checks = append(l.checks, s)
		}
		s.written = r.written(s)
	}
	r.trackLogs(l)
	if len(l.checks) > 0 || len(l.steps) == 0 || l.has((*step).mayRunChecks) {
		r.lines = append(r.lines, l)
	}
	r.addActions(l)
	r.addCommandEdits(l)
	r.addOpaque(l)
	if l.has((*step).showsHistory) {
		r.Views = append(r.Views, View{Place: p, Uncommitted: l.has((*step).showsUncommitted)})
	}
}

func (r *reader) trackStash(s *step) {
	switch {
	case s.git != "stash" || !s.Moves() || s.hasArg("--keep-index"):
	case len(s.gitArgs) > 0 && oneOf(s.gitArgs[0], "pop", "apply", "drop"):
		r.stashes = max(0, r.stashes-1)
	default:
		r.stashes++
	}
}

func isScratch(name string) bool {
	return slices.ContainsFunc([]string{"/tmp", "/private", "/var/folders", "/var/tmp"}, func(dir string) bool { return within(name, dir) })
}

// pathFrom resolves a name that a step was given.
func (r *reader) pathFrom(s *step, name string) string {
	start := event.Relative(cmp.Or(s.Event.Dir, "."), r.Root, "")
	return event.Relative(name, event.Relative(cmp.Or(s.Dir, "."), start, ""), r.Root)
}

// Outside reports whether a path from an event lies outside the work tree.
func Outside(name string) bool {
	return strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~") || strings.HasPrefix(name, "../") || strings.Contains(name, ":/")
}

// trackLogs joins a run's output, sent to a file, with the later call that reads the file.
func (r *reader) trackLogs(l *commandLine) {
	var read, logs []string
	for _, s := range l.steps {
		if logs = append(logs, s.outputs()...); s.Looks() {
			read = append(read, s.Operands()...)
		}
	}
	if !l.runsChecks() {
		r.followLog(read, l.output)
	}
	if all(l.steps, (*step).Looks) {
		return
	}
	if l.Event.Target != "" {
		logs = append(logs, l.Event.Target+".output")
	}
	if _, saved, found := strings.Cut(l.output, "saved to: "); found && l.Event.Clipped {
		logs = append(logs, strings.SplitN(saved, "\n", 2)[0])
	}
	for _, name := range logs {
		r.logs[path.Base(name)] = l
	}
}

// followLog takes some content for that of the first log among the files that were read.
func (r *reader) followLog(names []string, content string) {
	const longestOutput = 1 << 20
	for _, name := range names {
		if l := r.logs[path.Base(name)]; l != nil {
			if len(l.output) < longestOutput && !strings.Contains(l.output, content) {
				l.output += "\n" + content
			}
			return
		}
	}
}

func (s *step) showsHistory() bool {
	return oneOf(s.git, "diff", "status", "log", "show", "commit", "merge", "pull", "rebase", "cherry-pick", "stash") ||
		oneOf(s.Program(), "gh", "glab") && (s.hasArg("pr", "mr") || strings.Contains(s.command, "/pulls/"))
}

func (s *step) showsUncommitted() bool {
	return oneOf(s.git, "status", "commit") || s.git == "diff" && !strings.Contains(s.command, "..") && !s.hasArg("main", "master")
}
