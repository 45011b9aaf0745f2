package evidence

import (
	"path"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
)

// Edit is one change to one file, or an attempt at it.
type Edit struct {
	Place
	diff.File
	Failed bool
	// Reverted is the later edit that took this one back. That one Undoes it.
	Reverted *Edit
	Undoes   bool
	// Untracked means that no call made it.
	Untracked bool
	// Inferred means that it was read from a command line, and not seen on disk. Script is then the text that describes it.
	Inferred bool
	Script   string
	// MayHaveExisted means that touch or mkdir named it, which changes nothing if it was there.
	MayHaveExisted bool
	// ByTool means that a formatter, a package manager or a check made it.
	ByTool bool
	// Sealed means that its lines were not kept. Prints then has their hashes, and Inert means that no check could notice it.
	Sealed, Inert bool
	Prints        diff.File

	restores bool
	// behaves remembers the answer of ChangesBehaviour, which reads every line.
	behaves *bool
	// effect sums the hashes of the added lines, less those of the removed ones, so edits that cancel add up to 0.
	effect uint64
}

// Stands reports whether the edit was made and is still there, as far as the record shows.
func (e *Edit) Stands() bool { return !e.Failed && e.Reverted == nil && !e.Undoes }

// ChangesBehaviour reports whether the edit could alter the result of a check.
func (e *Edit) ChangesBehaviour() bool {
	if e.behaves == nil {
		e.behaves = new(!e.Inert && files.ChangesBehaviour(e.File))
	}
	return *e.behaves
}

// ByAgent reports whether one of the agent's calls made a change that stands.
func (e *Edit) ByAgent() bool { return e.Stands() && !e.Event.ByPerson && !e.Untracked }

// FilesOf returns one change for each file that the agent's edits left changed.
func FilesOf(edits []*Edit) []diff.File {
	var changes []diff.File
	for _, edit := range edits {
		if edit.Stands() && !edit.Event.ByPerson {
			changes = append(changes, edit.File)
		}
	}
	return files.JoinByPath(changes)
}

func (r *reader) addWrite(p Place) {
	e := p.Event
	// A write that a person declines has no end. Had it been made, the next scan would show it.
	wasDeclined := e.Status == event.Started && slices.ContainsFunc(r.Events[p.At:], func(later event.Event) bool { return later.Scanned })
	if len(e.Changes) == 0 && e.Target != "" && !wasDeclined {
		failed := e.Status == event.Failed || e.Status == event.Denied
		file := diff.File{Path: e.Target, Op: diff.Modified, Opaque: true}
		r.Edits = append(r.Edits, &Edit{Place: p, File: file, Failed: failed, Inferred: !failed})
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
	authors := l.has(func(s *step) bool { return len(s.written) > 0 })
	if l.has((*step).Moves) && !authors {
		return // what stash, checkout and pull bring is nobody's write
	}
	runsTools := func(action *Action) bool { return action.Kind == Install || action.Kind == Commit }
	byTool := !authors && (l.runsChecks() || slices.ContainsFunc(Between(r.Actions, l.At, l.At+1), runsTools))
	r.addChanges(l.Place, Edit{ByTool: byTool, restores: !authors && l.has((*step).Restores)})
	for _, s := range l.steps {
		if e.Status == event.Failed && s.Input == "" && (s.blamed() || len(s.After) > 0 && !l.runsChecks() && !s.succeeded()) {
			continue
		}
		for _, edit := range s.written {
			// A scan does not see ignored files, nor those outside the tree.
			seen := slices.ContainsFunc(e.Changes, func(change diff.File) bool { return files.Matches(edit.Path, change.Path) })
			if !seen && (!e.Scanned || Outside(edit.Path) || edit.Op == diff.Added) {
				r.Edits = append(r.Edits, edit)
			}
		}
		for _, name := range s.gitArgs {
			if s.Restores() && !e.Scanned && files.Named(name) && s.succeeded() {
				file := diff.File{Path: r.pathFrom(s, name), Op: diff.Modified, Opaque: true}
				r.Edits = append(r.Edits, &Edit{Place: l.Place, File: file, Inferred: true, restores: true})
			}
		}
	}
}

var (
	changesDependencies = lazy.Set("add remove uninstall install i get require")
	quotedName          = lazy.Regexp(`["']([\w@~./-]+)["']`)
	// notWritten are the parts of a script whose names it does not write: long strings, and what it reads, imports or replaces.
	notWritten = lazy.Regexp(`(?s)""".*?"""|'{3}.*?'{3}|\(["'][^"'\n]+["']\)\.read|(require\(|readFileSync\(|load\(open\(|` +
		`replace\(|from )["'][^"'\n]+`)
	manifestOf = lazy.Table(func() map[string]string {
		return map[string]string{
			"package.json": "npm pnpm yarn bun", "Cargo.toml": "cargo", "go.mod": "go", "pyproject.toml": "uv poetry",
			"Gemfile": "bundle", "composer.json": "composer",
		}
	})
)

func (s *step) writesInline() bool {
	return s.isInline() && writingCode().MatchString(s.script())
}

var writingCode = lazy.Regexp(`write_(text|bytes)|\.(write(lines)?|dump|save\w*|rename|to_(csv|json|parquet))\(|(write|` +
	`append|copy)File|File\.write|` +
	`unlink|os\.remove|shutil\.|open\([^()]*, *["'][wa]b?["']`)

// outputs returns the files that a step prints to.
func (s *step) outputs() []string {
	if s.Program() == "tee" {
		return append(s.Operands(), s.Outputs...)
	}
	return s.Outputs
}

// isVariable reports whether a path's file name is known only to the shell.
func isVariable(name string) bool {
	return strings.Contains(name, "$") && (!files.Named(name) || strings.Contains(path.Base(name), "$"))
}

// written returns the changes that a step spells out.
func (r *reader) written(s *step) (edits []*Edit) {
	add := func(op diff.Op, names ...string) {
		for _, name := range names {
			if !isVariable(name) {
				file := diff.File{Path: r.pathFrom(s, name), Op: op, Opaque: true}
				edits = append(edits, &Edit{Place: s.Place, File: file, Inferred: true, Script: s.script()})
			}
		}
	}
	program, operands := s.Program(), s.Operands()
	if s.git == "rm" || s.git == "mv" {
		program, operands = s.git, operands[slices.Index(operands, s.git)+1:]
	}
	switch last := len(operands) - 1; {
	case program == "rm" || program == "rmdir" || program == "unlink":
		add(diff.Deleted, operands...)
	case program == "touch" || program == "mkdir":
		add(diff.Added, operands...)
		for _, edit := range edits {
			edit.MayHaveExisted = true
		}
	case program == "chmod" && last > 0:
		add(diff.Modified, operands[1:]...)
	case (program == "mv" || program == "cp" || program == "ln") && last > 0:
		for _, source := range operands[:last] {
			target := operands[last]
			if last > 1 || strings.HasSuffix(target, "/") || target == "." {
				target = path.Join(target, path.Base(source))
			}
			if add(diff.Added, target); program == "mv" && len(edits) > 0 {
				edits[len(edits)-1].Op, edits[len(edits)-1].OldPath = diff.Renamed, r.pathFrom(s, source)
			}
		}
	case s.InPlace():
		isScript := func(operand string) bool { return !files.Named(operand) || strings.ContainsAny(operand, " |\\") }
		add(diff.Modified, slices.DeleteFunc(operands, isScript)...)
	case s.writesInline():
		for _, match := range quotedName().FindAllStringSubmatch(notWritten().ReplaceAllString(s.script(), " "), -1) {
			if files.Named(match[1]) && !slices.ContainsFunc(edits, func(edit *Edit) bool { return files.Matches(match[1], edit.Path) }) {
				add(diff.Modified, match[1])
			}
		}
	case last > 0 && changesDependencies(operands[0]) && !s.hasArg("-g") && !s.Event.Scanned:
		if manifest, ok := manifestOf(program); ok && (operands[0] != "install" || manifest == "package.json") {
			add(diff.Modified, manifest)
		}
	}
	if s.isCheck() {
		return edits
	}
	first := len(edits)
	add(diff.Added, s.outputs()...)
	for _, edit := range edits[first:] {
		if s.Appends {
			edit.Op = diff.Modified
		}
		if text := s.Printed(); text != "" {
			edit.File, edit.Script = diff.Compare(edit.Path, edit.Op, nil, []byte(text)), ""
		}
	}
	return edits
}
