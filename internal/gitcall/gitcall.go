// Package gitcall works out what a command line will commit, before it runs.
package gitcall

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/shell"
)

// Plan is the first git commit on a line.
type Plan struct {
	// Dir is the folder in which git runs.
	Dir     string
	Message string
	Amends  bool
	// added are the absolute paths or patterns that the line stages. "/" is everything.
	added []string
	// tracked means that it stages every change to a file that git knows.
	tracked bool
}

// Foresee reads a line that starts in dir. It reports false if there is no commit, or one that asks to skip the hooks.
func Foresee(line, dir string) (Plan, bool) {
	steps, _ := shell.Parse(line)
	var c Plan
	rewrites := false
	for _, step := range steps {
		c.Dir = folderOf(step, dir)
		switch subcommand, args := step.Git(); {
		case subcommand == "add":
			c.add(args)
		case subcommand == "commit":
			checked := c.commit(args, step.Input)
			if rewrites || strings.Contains(c.Message, "$") {
				c.Message = ""
			}
			return c, checked
		case step.MayWrite():
			rewrites = true
		}
	}
	return Plan{}, false
}

func folderOf(step shell.Step, start string) string {
	dir := event.Relative(cmp.Or(step.Dir, "."), start)
	if step.Program() == "git" && len(step.Args) > 2 && step.Args[1] == "-C" {
		dir = event.Relative(step.Args[2], dir)
	}
	return dir
}

func (c *Plan) add(args []string) {
	named := c.stage(slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-") }))
	switch {
	case named:
	case slices.Contains(args, "-u") || slices.Contains(args, "--update"):
		c.tracked = true
	case slices.Contains(args, "-A") || slices.Contains(args, "--all"):
		c.added = append(c.added, "/")
	}
}

func (c *Plan) stage(paths []string) bool {
	for _, name := range paths {
		if name == ":/" || strings.Contains(name, "$") {
			name = "/"
		}
		c.added = append(c.added, event.Relative(name, c.Dir))
	}
	return len(paths) > 0
}

// valued are the options of git commit that take the next argument.
var valued = []string{"-m", "-F", "-C", "-c", "-t", "--message", "--file", "--author", "--date", "--fixup", "--squash",
	"--trailer", "--cleanup", "--template", "--reuse-message", "--reedit-message"}

// commit reads git commit's arguments, and reports whether git would run its hooks.
func (c *Plan) commit(args []string, input string) (checked bool) {
	var paragraphs []string
	for args = unbundled(args); len(args) > 0; args = args[1:] {
		option, value, joined := strings.Cut(args[0], "=")
		if !joined && slices.Contains(valued, option) && len(args) > 1 {
			value, args = args[1], args[1:]
		}
		switch {
		case option == "-n" || option == "--no-verify" || option == "--dry-run":
			return false
		case isAmend(option):
			c.Amends = true
		case option == "-a" || option == "--all":
			c.tracked = true
		case option == "-m" || option == "--message":
			paragraphs = append(paragraphs, value)
		case (option == "-F" || option == "--file") && value == "-":
			paragraphs = append(paragraphs, input)
		case !strings.HasPrefix(option, "-"):
			c.stage(args[:1])
		}
	}
	c.Message = strings.Join(paragraphs, "\n\n")
	return true
}

// unbundled splits -qam"text" into -q, -a, -m and the text.
func unbundled(args []string) (split []string) {
	for _, arg := range args {
		isValue := len(split) > 0 && slices.Contains(valued, split[len(split)-1])
		if isValue || len(arg) < 3 || arg[0] != '-' || arg[1] == '-' {
			split = append(split, arg)
			continue
		}
		for i := 1; i < len(arg); i++ {
			option := "-" + arg[i:i+1]
			if split = append(split, option); option == "-u" || option == "-S" { // the rest is their optional value
				break
			} else if slices.Contains(valued, option) && i+1 < len(arg) {
				split = append(split, arg[i+1:])
				break
			}
		}
	}
	return split
}

// Stages reports whether the commit takes more than is staged now.
func (c Plan) Stages() bool { return c.tracked || len(c.added) > 0 }

// Holds returns the commit's files, given those now staged and all that differ from HEAD in the work tree at root.
func (c Plan) Holds(staged, changed []diff.File, root string) (files []diff.File) {
	wasStaged, taken := map[string]bool{}, map[string]bool{}
	for _, file := range staged {
		wasStaged[file.Path] = true
	}
	for _, file := range changed {
		full := event.Relative(file.Path, root)
		isTracked := file.Op != diff.Added || wasStaged[file.Path]
		if c.tracked && isTracked || slices.ContainsFunc(c.added, func(name string) bool { return covers(name, full) }) {
			files, taken[file.Path] = append(files, file), true
		}
	}
	return append(files, slices.DeleteFunc(slices.Clone(staged), func(file diff.File) bool { return taken[file.Path] })...)
}

// covers lets a pattern match at any depth, as git does.
func covers(name, file string) bool {
	dir, pattern := path.Split(name)
	matches, _ := path.Match(pattern, path.Base(file))
	isBelow := name == "/" || strings.HasPrefix(file+"/", name+"/")
	mayBeInDir := strings.HasPrefix(file, dir) || strings.ContainsAny(dir, "*?[")
	return isBelow || matches && strings.ContainsAny(name, "*?[") && mayBeInDir
}
