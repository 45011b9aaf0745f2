package setup

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/orunmila-dev/orunmila/gitint"
)

// tryGate runs what leads to the gate in a hook or a manager's config, and has the gate answer with its help.
// The user's other commands are left out, since they may change files.
func tryGate(repo *gitint.Repo, path, stage string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	before, call := cutAtGate(string(text), stage)
	script := harmlessPart(before) + strings.ReplaceAll(call, " gate "+stage, " gate --help "+stage)
	if first, _, _ := strings.Cut(before, "\n"); strings.HasPrefix(first, "#!/") && !isShared(repo, path) { // husky ignores it
		interpreter, _, _ := strings.Cut(strings.ReplaceAll(first[2:], "\t", " "), " ")
		quoted, _ := syntax.Quote(interpreter, syntax.LangBash)
		script = "[ -x " + quoted + " ] || { echo 'its #! line names no program'; exit; }\n" + script
	}
	const deletedBranch = "(delete) 0 refs/heads/none 0\n" // a pre-push hook that is told of no ref has nothing to do
	output := repo.RunScript(script, deletedBranch)
	switch lines := strings.Split(strings.TrimSpace(output), "\n"); {
	case strings.Contains(output, "orunmila gate STAGE"):
		return nil
	case lines[0] == "":
		return errors.New("it ends without starting orunmila")
	default:
		return fmt.Errorf("it says %.200q", lines[0])
	}
}

// cutAtGate returns the commands that start the gate, and the part of a script that comes before them.
func cutAtGate(text, stage string) (before, call string) {
	if before, rest, found := strings.Cut(text, gitint.BlockStart); found {
		call, _, _ = strings.Cut(rest, gitint.BlockEnd)
		return before, "#" + call
	}
	typed := regexp.MustCompile(`^[^#]*?([\w$~{}./:-]*orunmila gate ` + stage + `)`)
	for line := range strings.Lines(text) {
		if run, isOurs := strings.CutPrefix(line, "      run: "); isOurs && strings.HasPrefix(text, lefthookHeader) {
			if call, _ = strconv.Unquote(strings.TrimSpace(run)); strings.Contains(call, " gate "+stage) {
				return "", call
			}
		} else if match := typed.FindStringSubmatch(line); match != nil {
			return before, match[1]
		}
		before += line
	}
	return "", "orunmila gate " + stage // a hook id, which the framework looks up
}

// harmlessPart keeps a script's statements while they only set variables and test them. After that it keeps only an end to the script.
func harmlessPart(script string) (kept string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return ""
	}
	isWhole := true
	for _, statement := range file.Stmts {
		call, _ := statement.Cmd.(*syntax.CallExpr)
		if name := programOf(call); name == "exit" || name == "exec" && len(call.Args) > 1 {
			return kept + "exit\n"
		}
		if programOf(call) == "set" { // its options may be bash's, and the trial runs in sh
			continue
		}
		text := script[statement.Pos().Offset():statement.End().Offset()]
		if isWhole = isWhole && isHarmless(text); isWhole {
			kept += text + "\n"
		}
	}
	return kept
}

func isHarmless(statement string) bool {
	file, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(statement), "")
	if err != nil {
		return false
	}
	harmless := true
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			isBuiltin := slices.Contains([]string{"[", "test", "true", "false", ":", "echo", "export", "exit"}, programOf(node))
			harmless = harmless && (len(node.Args) == 0 || isBuiltin)
		case *syntax.Redirect, *syntax.WhileClause, *syntax.FuncDecl:
			harmless = false // it may write or never end
		}
		return harmless
	})
	return harmless
}

func programOf(call *syntax.CallExpr) string {
	if call == nil || len(call.Args) == 0 {
		return ""
	}
	return call.Args[0].Lit()
}
