package record

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// commandLine is one call of the shell, parsed.
type commandLine struct {
	Place
	steps  []capture.Step
	checks []stepCheck
	// output is what it printed, with whatever was later read from the files that it printed to.
	output string
}

type stepCheck struct {
	runner.Check
	step int
	// elsewhere means that it ran on other content than the work at hand.
	elsewhere bool
}

// script is a command's steps, and for each the check that it is, or nil.
type script struct {
	steps  []capture.Step
	checks []*runner.Check
	parsed bool
	// idle means that it only searches or prints, as most lines do.
	idle bool
}

func (r *reader) scriptOf(text string) script {
	s, known := r.scripts[text]
	if known {
		return s
	}
	s.steps, s.parsed = capture.ParseCommand(text)
	s.checks, s.idle = make([]*runner.Check, len(s.steps)), len(s.steps) > 0 && !slices.ContainsFunc(s.steps, mayAct)
	for i, step := range s.steps {
		if check, ok := runner.Identify(step, r.custom); ok {
			s.checks[i], s.idle = new(check), false
		}
	}
	if !s.idle { // a search seldom comes twice
		r.scripts[text] = s
	}
	return s
}

func (r *reader) addCommand(p Place) {
	e := p.Event
	if e.Status == capture.Denied {
		return
	}
	s := r.scriptOf(e.Text)
	if s.idle && len(e.Changes) == 0 {
		r.followLogs(s.steps, e.Output)
		return
	}
	line := &commandLine{Place: p, steps: s.steps, output: e.Output}
	for i, step := range s.steps {
		r.trackStash(step)
		if check := s.checks[i]; check != nil {
			line.checks = append(line.checks, stepCheck{Check: *check, step: i, elsewhere: r.stashes > 0 || r.inOtherTree(e, step)})
		}
	}
	r.trackLogs(line)
	r.lines = append(r.lines, line)
	r.addDeeds(line)
	r.addCommandEdits(line)
	r.addOpaque(line, s.parsed)
	if slices.ContainsFunc(s.steps, showsHistory) {
		r.Sightings = append(r.Sightings, Sighting{Place: p, Uncommitted: slices.ContainsFunc(s.steps, showsUncommitted)})
	}
}

// mayAct is true of all of git, since a push leaves the work tree alone and is still a deed.
func mayAct(step capture.Step) bool {
	return step.MayWrite() || step.Program() == "git"
}

func (r *reader) trackStash(step capture.Step) {
	if subcommand, args := step.Git(); subcommand == "stash" && step.Moves() && !slices.Contains(args, "--keep-index") {
		if len(args) > 0 && slices.Contains([]string{"pop", "apply", "drop"}, args[0]) {
			r.stashes = max(0, r.stashes-1)
		} else {
			r.stashes++
		}
	}
}

// inOtherTree reports whether a step ran in a scratch folder. Any other folder may be a second checkout of this work.
func (r *reader) inOtherTree(e *capture.Event, step capture.Step) bool {
	return isScratch(r.pathFrom(e, step, "."))
}

func isScratch(name string) bool {
	return slices.ContainsFunc([]string{"/tmp/", "/private/", "/var/folders/", "/var/tmp/"}, func(dir string) bool { return strings.HasPrefix(name+"/", dir) })
}

// pathFrom resolves a name that a step was given.
func (r *reader) pathFrom(e *capture.Event, step capture.Step, name string) string {
	start := capture.RelativePath(cmp.Or(e.Dir, "."), r.Root, "")
	return capture.RelativePath(name, capture.RelativePath(cmp.Or(step.Dir, "."), start, ""), r.Root)
}

// Outside reports whether a path from an event lies outside the work tree.
func Outside(name string) bool {
	return strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~") || strings.HasPrefix(name, "../") || strings.Contains(name, ":/")
}

// trackLogs joins a run's output, sent to a file, with the later call that reads the file.
func (r *reader) trackLogs(line *commandLine) {
	if !slices.ContainsFunc(line.steps, func(step capture.Step) bool { return !step.Looks() }) {
		r.followLogs(line.steps, line.output)
		return
	}
	for _, step := range line.steps {
		names := step.Outputs
		if step.Program() == "tee" {
			names = step.Operands()
		}
		for _, name := range names {
			r.logs[path.Base(name)] = line
		}
	}
	if line.Event.Target != "" {
		r.logs[line.Event.Target+".output"] = line
	}
	if _, saved, found := strings.Cut(line.output, "saved to: "); found && line.Event.Clipped {
		name, _, _ := strings.Cut(saved, "\n")
		r.logs[path.Base(name)] = line
	}
}

// followLogs takes what some steps printed for the content of the first log that they name.
func (r *reader) followLogs(steps []capture.Step, output string) {
	for _, step := range steps {
		for _, name := range step.Operands() {
			if r.logs[path.Base(name)] != nil {
				r.followLog(name, output)
				return
			}
		}
	}
}

func (r *reader) followLog(name, content string) {
	const longestOutput = 1 << 20
	if line := r.logs[path.Base(name)]; line != nil && len(line.output) < longestOutput && !strings.Contains(line.output, content) {
		line.output += "\n" + content
	}
}

func showsHistory(step capture.Step) bool {
	subcommand, _ := step.Git()
	return slices.Contains([]string{"diff", "status", "log", "show", "commit", "merge", "pull", "rebase", "cherry-pick", "stash"}, subcommand) ||
		slices.Contains([]string{"gh", "glab"}, step.Program()) && slices.ContainsFunc(step.Args[1:], func(arg string) bool {
			return arg == "pr" || arg == "mr" || strings.Contains(arg, "/pulls/")
		})
}

func showsUncommitted(step capture.Step) bool {
	subcommand, args := step.Git()
	return subcommand == "status" || subcommand == "commit" ||
		subcommand == "diff" && !slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "..") || arg == "main" || arg == "master" })
}

// succeeded reports whether the line's own result proves that step i exited with 0.
func (l *commandLine) succeeded(i int) bool {
	if l.Event.Status == capture.OK && l.steps[i].Decides {
		return true
	}
	return slices.ContainsFunc(l.steps[i+1:], func(later capture.Step) bool { return slices.Contains(later.After, i) && l.reached(later) })
}

// reached reports whether a step is known to have started.
func (l *commandLine) reached(step capture.Step) bool {
	if subcommand, _ := step.Git(); subcommand == "commit" {
		// While the line runs, only its commit hook asks.
		return l.Event.Status == capture.Started || commitMade().MatchString(l.output)
	}
	printed := strings.TrimSpace(step.Printed())
	return len(printed) > 1 && len(step.Outputs) == 0 && strings.Contains("\n"+l.output+"\n", "\n"+printed+"\n")
}

// blamed reports whether step i is the only plausible cause of the line's failure.
func (l *commandLine) blamed(i int) bool {
	return l.Event.Status == capture.Failed && l.steps[i].Decides && !l.succeeded(i) &&
		!slices.ContainsFunc(l.steps[i+1:], func(later capture.Step) bool {
			return later.Decides && later.Program() != "echo" && later.Program() != "tail" && later.Program() != "head" && later.Program() != "tee"
		})
}
