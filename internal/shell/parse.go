// Package shell turns a command line into the programs that it starts.
package shell

import (
	"path"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// Step is one program that a command line starts.
type Step struct {
	// Args has wrappers such as timeout, npx and uv run taken off. Expansions stay as typed.
	Args []string
	// Dir is where earlier cd commands on the line led, or "".
	Dir string
	// Input is the text of a heredoc, or what echo pipes in.
	Input string
	// Outputs are the files that its output is redirected to. Appends says that they keep their content.
	Outputs []string
	Appends bool
	// Discards means that some of its output goes to /dev/null.
	Discards bool
	// Decides means that the line fails if this step does.
	Decides bool
	// Piped means that another program reads this one's output.
	Piped bool
	// Conditional means that the line can succeed without starting this step.
	Conditional bool
	// After lists the steps, by index, that must have succeeded for this one to start.
	After []int
}

// Program returns the name of the step's program without its folder.
func (s Step) Program() string {
	if len(s.Args) == 0 {
		return ""
	}
	return strings.TrimSuffix(path.Base(s.Args[0]), ".exe")
}

const (
	longestLine = 256 << 10
	mostNesting = 2000 // the parser recurses on brackets
	mostSteps   = 500  // readers set each step against the others
	mostShells  = 4    // sh -c inside sh -c
)

// Parse returns the steps of a line in order. It reports false if the line is not shell syntax, or is beyond the limits.
func Parse(line string) ([]Step, bool) {
	w := &walker{room: longestLine + 4*len(line)}
	if _, ok := w.script(line, position{decides: true}); !ok || w.room < 0 {
		return nil, false
	}
	return lastSteps(w.steps), true
}

func unknownStep() Step { return Step{Args: []string{"$()"}, Decides: true} }

// lastSteps keeps the end of a very long line, which decides its status. One unknown program stands for the rest.
func lastSteps(steps []Step) []Step {
	dropped := len(steps) - mostSteps
	if dropped <= 0 {
		return steps
	}
	kept := slices.Clone(steps[dropped:])
	kept[0] = unknownStep()
	for i, step := range kept {
		kept[i].After = nil
		for _, earlier := range step.After {
			kept[i].After = append(kept[i].After, max(0, earlier-dropped))
		}
	}
	return kept
}

type walker struct {
	steps             []Step
	dir               string
	pipefail, errexit bool
	shells            int
	variables         map[string]string
	// room is how much more text the steps may hold. Variables, folders, pipes and redirections all repeat text.
	room int
}

// fits takes room for a text, and reports whether there was any.
func (w *walker) fits(text string) bool {
	w.room -= len(text) + 1
	return w.room >= 0
}

// position is what a statement inherits from the constructs around it.
type position struct {
	decides, piped, conditional bool
	after                       []int
	depth                       int
}

func (p position) following(proven []int) position {
	const mostGuards = 64
	p.after = slices.Concat(p.after, proven[max(0, len(proven)-mostGuards):])
	p.after = p.after[max(0, len(p.after)-mostGuards):]
	return p
}

func (p position) optional() position {
	p.decides, p.conditional = false, true
	return p
}

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

func (w *walker) script(text string, at position) (proven []int, ok bool) {
	if !withinLimits(text) {
		return nil, false
	}
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	for _, language := range []syntax.LangVariant{syntax.LangBash, syntax.LangZsh} {
		syntax.Variant(language)(parser)
		if file, err := parser.Parse(strings.NewReader(text), ""); err == nil {
			return w.list(file.Stmts, at), true
		}
	}
	return nil, false
}

func withinLimits(text string) bool { return len(text) <= longestLine && nesting(text) <= mostNesting }

func nesting(text string) (deepest int) {
	depth := 0
	for _, c := range []byte(text) {
		switch c {
		case '(', '{', '[':
			depth++
			deepest = max(deepest, depth)
		case ')', '}', ']':
			depth = max(0, depth-1)
		}
	}
	return deepest
}

// list and the methods below return the steps that must have succeeded if the construct did.
func (w *walker) list(statements []*syntax.Stmt, at position) (proven []int) {
	for i, statement := range statements {
		inner := at.following(proven)
		counts := i == len(statements)-1 || w.errexit
		inner.decides = at.decides && counts
		if steps := w.statement(statement, inner); counts || exitsOnFailure(statement) {
			proven = append(proven, steps...)
		}
	}
	return proven
}

func (w *walker) statement(statement *syntax.Stmt, at position) (proven []int) {
	if !w.fits(w.dir) {
		return nil
	}
	if at.depth++; at.depth > mostSteps { // a chain's start lies as deep in the tree as the chain is long
		w.steps = append(w.steps, unknownStep())
		return []int{len(w.steps) - 1}
	}
	detached := statement.Background || statement.Negated
	at.decides = at.decides && !detached
	first := len(w.steps)
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		proven = w.call(command, at)
		first = max(first, len(w.steps)-1)
	case *syntax.BinaryCmd:
		proven = w.binary(command, at)
	case *syntax.Block:
		proven = w.list(command.Stmts, at)
	case *syntax.Subshell:
		dir := w.dir
		proven = w.list(command.Stmts, at)
		w.dir = dir
	case *syntax.TimeClause:
		if command.Stmt != nil {
			proven = w.statement(command.Stmt, at)
		}
	case *syntax.IfClause:
		for clause := command; clause != nil; clause = clause.Else {
			condition := at
			condition.decides = false
			w.list(clause.Then, at.optional().following(w.list(clause.Cond, condition)))
		}
	case nil:
		w.steps = append(w.steps, Step{Args: []string{":"}, Dir: w.dir})
	default:
		w.nested(command, at.optional())
	}
	for _, redirect := range statement.Redirs {
		for i := first; i < len(w.steps) && w.room >= 0; i++ {
			w.redirect(&w.steps[i], redirect)
		}
	}
	if detached {
		return nil
	}
	return proven
}

// nested visits the statements inside loops, functions and substitutions.
func (w *walker) nested(node syntax.Node, at position) {
	syntax.Walk(node, func(inner syntax.Node) bool {
		statement, ok := inner.(*syntax.Stmt)
		if ok {
			w.statement(statement, at)
		}
		return !ok
	})
}

func (w *walker) binary(command *syntax.BinaryCmd, at position) []int {
	left := at
	switch command.Op {
	case syntax.AndStmt:
		proven := w.statement(command.X, at)
		return append(proven, w.statement(command.Y, at.following(proven))...)
	case syntax.OrStmt:
		rethrows := exitsWithFailure(command.Y)
		left.decides = at.decides && rethrows
		proven := w.statement(command.X, left)
		w.statement(command.Y, at.optional())
		if rethrows {
			return proven
		}
		return nil
	}
	left.decides, left.piped = at.decides && w.pipefail, true
	proven := w.statement(command.X, left)
	next := len(w.steps)
	last := w.statement(command.Y, at)
	if next > 0 && next < len(w.steps) && w.steps[next].Input == "" {
		if printed := w.steps[next-1].Printed(); w.fits(printed) {
			w.steps[next].Input = printed
		}
	}
	if w.pipefail {
		return append(proven, last...)
	}
	return last
}

// exitsOnFailure reports whether a statement is like `make || exit 1`, which lets the line go on only after a success.
func exitsOnFailure(statement *syntax.Stmt) bool {
	either, isBinary := statement.Cmd.(*syntax.BinaryCmd)
	return isBinary && either.Op == syntax.OrStmt && exitsWithFailure(either.Y)
}

func exitsWithFailure(statement *syntax.Stmt) bool {
	if block, ok := statement.Cmd.(*syntax.Block); ok && len(block.Stmts) > 0 {
		return exitsWithFailure(block.Stmts[len(block.Stmts)-1])
	}
	call, ok := statement.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && call.Args[0].Lit() == "exit" && (len(call.Args) == 1 || call.Args[1].Lit() != "0")
}

func (w *walker) call(call *syntax.CallExpr, at position) []int {
	captured := at
	captured.decides, captured.piped = false, true
	w.nested(call, captured)
	if len(call.Args) == 0 {
		w.assign(call.Assigns)
		return nil
	}
	args := make([]string, len(call.Args))
	for i, word := range call.Args {
		args[i] = w.text(word)
	}
	args = unwrap(args)
	step := Step{Args: args, Dir: w.dir, Decides: at.decides, Piped: at.piped, Conditional: at.conditional, After: at.after}
	switch step.Program() {
	case "cd", "pushd", "Set-Location", "Push-Location":
		if target := args[len(args)-1]; len(args) == 1 || target == "-" {
			w.dir = ""
		} else if path.IsAbs(target) || strings.HasPrefix(target, "~") || strings.Contains(target, ":") {
			w.dir = target
		} else {
			w.dir = path.Join(w.dir, target)
		}
	case "set":
		for _, arg := range args[1:] {
			w.pipefail = w.pipefail || arg == "pipefail"
			w.errexit = w.errexit || strings.HasPrefix(arg, "-") && strings.Contains(arg, "e")
		}
	case "sh", "bash", "zsh", "dash", "pwsh", "powershell":
		if proven, ok := w.innerShell(args, at); ok {
			return proven
		}
	}
	w.steps = append(w.steps, step)
	return []int{len(w.steps) - 1}
}

func (w *walker) innerShell(args []string, at position) ([]int, bool) {
	flag := slices.IndexFunc(args, func(arg string) bool {
		return arg == "-Command" || strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.HasSuffix(arg, "c")
	})
	if flag < 0 || flag+1 == len(args) || w.shells == mostShells {
		return nil, false
	}
	inner := &walker{steps: w.steps, dir: w.dir, shells: w.shells + 1, room: w.room}
	inner.pipefail, inner.errexit = slices.Contains(args, "pipefail"), strings.Contains(args[flag], "e")
	script := args[flag+1]
	if program := strings.TrimSuffix(path.Base(args[0]), ".exe"); program == "pwsh" || program == "powershell" {
		script = FromPowerShell(script)
	}
	proven, ok := inner.script(script, at)
	w.steps, w.room = inner.steps, inner.room
	return proven, ok
}
