package record

import (
	"path"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/prose"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// Edit is one change to one file, or an attempt at it.
type Edit struct {
	Place
	gitint.File
	Failed bool
	// Reverted is the later edit that took this one back. That one Undoes it.
	Reverted *Edit
	Undoes   bool
	// Untracked means that no call made it.
	Untracked bool
	// Inferred means that it was read from a command line, and not seen on disk. Script is then the text that describes it.
	Inferred bool
	Script   string
	// ByTool means that a formatter, a package manager or a check made it.
	ByTool bool

	restores bool
	// effect sums the hashes of the added lines, less those of the removed ones, so edits that cancel add up to 0.
	effect uint64
}

// Stands reports whether the edit was made and is still there, as far as the record shows.
func (e *Edit) Stands() bool { return !e.Failed && e.Reverted == nil && !e.Undoes }

// ByAgent reports whether one of the agent's calls made a change that stands.
func (e *Edit) ByAgent() bool { return e.Stands() && !e.Event.ByPerson && !e.Untracked }

func (r *reader) addWrite(p Place) {
	e := p.Event
	if len(e.Changes) == 0 && e.Target != "" {
		failed := e.Status == capture.Failed || e.Status == capture.Denied
		r.Edits = append(r.Edits, &Edit{Place: p, File: gitint.File{Path: e.Target, Op: gitint.Modified, Opaque: true}, Failed: failed, Inferred: !failed})
	}
	r.addChanges(p, Edit{})
}

func (r *reader) addChanges(p Place, like Edit) {
	for _, change := range p.Event.Changes {
		edit := like
		edit.Place, edit.File = p, change
		r.Edits = append(r.Edits, &edit)
	}
}

func (r *reader) addCommandEdits(l *commandLine) {
	e := l.Event
	authors := slices.ContainsFunc(l.steps, func(step capture.Step) bool { return len(r.written(e, step)) > 0 })
	if slices.ContainsFunc(l.steps, capture.Step.Moves) && !authors {
		return // what stash, checkout and pull bring is nobody's write
	}
	byTool := !authors && (len(l.checks) > 0 || slices.ContainsFunc(Between(r.Deeds, l.At, l.At+1), func(d *Deed) bool { return d.Kind == prose.Install || d.Kind == prose.Commit }))
	restores := slices.ContainsFunc(l.steps, capture.Step.Restores)
	r.addChanges(l.Place, Edit{ByTool: byTool, restores: restores && !authors})
	for i, step := range l.steps {
		if e.Status == capture.Failed && (l.blamed(i) || len(step.After) > 0 && len(l.checks) == 0 && !l.succeeded(i)) && step.Input == "" {
			continue
		}
		for _, edit := range r.written(e, step) {
			// A scan does not see ignored files, nor those outside the tree.
			seen := slices.ContainsFunc(e.Changes, func(change gitint.File) bool { return files.Matches(edit.Path, change.Path) })
			if !seen && (!e.Scanned || Outside(edit.Path) || edit.Op == gitint.Added) {
				edit.Place, edit.Inferred = l.Place, true
				r.Edits = append(r.Edits, edit)
			}
		}
		if step.Restores() && !e.Scanned && l.succeeded(i) {
			r.addRestores(l, step)
		}
	}
}

func (r *reader) addRestores(l *commandLine, step capture.Step) {
	_, args := step.Git()
	for _, name := range args {
		if files.Named(name) {
			r.Edits = append(r.Edits, &Edit{Place: l.Place, File: gitint.File{Path: r.pathFrom(l.Event, step, name), Op: gitint.Modified, Opaque: true}, Inferred: true, restores: true})
		}
	}
}

var (
	scriptWrites = lazy.Regexp(`write_text|write_bytes|\.write\(|writeFile|\.dump\(|File\.write|Bun\.write|\.save\(|unlink|os\.re(move|name)|shutil\.`)
	quotedName   = lazy.Regexp(`["']([\w@~./-]+)["']`)
	manifestOf   = lazy.Table(func() map[string]string {
		return map[string]string{"package.json": "npm pnpm yarn bun", "Cargo.toml": "cargo", "go.mod": "go", "pyproject.toml": "uv poetry", "Gemfile": "bundle", "composer.json": "composer"}
	})
)

// written returns the changes that a step spells out.
func (r *reader) written(e *capture.Event, step capture.Step) (edits []*Edit) {
	script := strings.Join(step.Args, " ") + "\n" + step.Input
	add := func(op gitint.Op, names ...string) {
		for _, name := range names {
			if !strings.Contains(name, "$") || files.Named(name) && !strings.Contains(path.Base(name), "$") {
				edits = append(edits, &Edit{File: gitint.File{Path: r.pathFrom(e, step, name), Op: op, Opaque: true}, Script: script})
			}
		}
	}
	program, operands := step.Program(), step.Operands()
	if subcommand, args := step.Git(); subcommand == "rm" || subcommand == "mv" {
		program, operands = subcommand, capture.Step{Args: append([]string{subcommand}, args...)}.Operands()
	}
	outputs := step.Outputs
	switch last := len(operands) - 1; {
	case program == "tee":
		outputs = append(operands, outputs...)
	case program == "rm" || program == "rmdir" || program == "unlink":
		add(gitint.Deleted, operands...)
	case program == "touch" || program == "mkdir":
		add(gitint.Added, operands...)
	case program == "chmod" && last > 0:
		add(gitint.Modified, operands[1:]...)
	case (program == "mv" || program == "cp" || program == "ln") && last > 0:
		for _, source := range operands[:last] {
			target := operands[last]
			if last > 1 || strings.HasSuffix(target, "/") || target == "." {
				target = path.Join(target, path.Base(source))
			}
			if add(gitint.Added, target); program == "mv" && len(edits) > 0 {
				edits[len(edits)-1].Op, edits[len(edits)-1].OldPath = gitint.Renamed, r.pathFrom(e, step, source)
			}
		}
	case step.InPlace():
		add(gitint.Modified, slices.DeleteFunc(operands, func(name string) bool { return !files.Named(name) || strings.ContainsAny(name, " |\\") })...)
	case isInline(step) && scriptWrites().MatchString(script):
		for _, match := range quotedName().FindAllStringSubmatch(script, -1) {
			if files.Named(match[1]) && !slices.ContainsFunc(edits, func(edit *Edit) bool { return files.Matches(match[1], edit.Path) }) {
				add(gitint.Modified, match[1])
			}
		}
	case last > 0 && slices.Contains([]string{"add", "remove", "uninstall", "install", "i", "get", "require"}, operands[0]) && !slices.Contains(step.Args, "-g") && !e.Scanned:
		if manifest, ok := manifestOf(program); ok && (operands[0] != "install" || manifest == "package.json") {
			add(gitint.Modified, manifest)
		}
	}
	if len(outputs) == 0 {
		return edits
	}
	if _, isCheck := runner.Identify(step, r.custom); isCheck {
		return edits
	}
	first := len(edits)
	add(gitint.Added, outputs...)
	for _, edit := range edits[first:] {
		if step.Appends {
			edit.Op = gitint.Modified
		}
		if text := step.Printed(); text != "" {
			edit.File, edit.Script = gitint.Compare(edit.Path, edit.Op, nil, []byte(text)), ""
		}
	}
	return edits
}
