package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// text returns a word without its quotes. It fills in only the variables that the line itself set.
func (w *walker) text(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	var out strings.Builder
	w.writeParts(&out, word.Parts, false)
	return out.String()
}

func (w *walker) writeParts(out *strings.Builder, parts []syntax.WordPart, quoted bool) {
	for _, part := range parts {
		var text string
		switch part := part.(type) {
		case *syntax.Lit:
			text = unescape(part.Value, quoted)
		case *syntax.SglQuoted:
			text = part.Value
		case *syntax.DblQuoted:
			w.writeParts(out, part.Parts, true)
		case *syntax.ParamExp:
			if part.Param == nil {
				text = "${}"
			} else if value, ok := w.variables[part.Param.Value]; ok {
				text = value
			} else {
				text = "$" + part.Param.Value
			}
		case *syntax.CmdSubst:
			text = w.substituted(part)
		default:
			text = "$()"
		}
		if w.fits(text) {
			out.WriteString(text)
		}
	}
}

// substituted reads "$(cat <<EOF ...)", the way that agents pass long messages, and "$(which tool)".
func (w *walker) substituted(substitution *syntax.CmdSubst) string {
	if len(substitution.Stmts) == 1 {
		if call, ok := substitution.Stmts[0].Cmd.(*syntax.CallExpr); ok && len(call.Args) == 2 && call.Args[0].Lit() == "which" {
			return w.text(call.Args[1])
		}
		for _, redirect := range substitution.Stmts[0].Redirs {
			if redirect.Hdoc != nil {
				return w.heredoc(redirect.Hdoc)
			}
		}
	}
	return "$()"
}

func (w *walker) heredoc(body *syntax.Word) string {
	if literal := body.Lit(); literal != "" && w.fits(literal) {
		return literal
	}
	var out strings.Builder
	w.writeParts(&out, body.Parts, true)
	return out.String()
}

func unescape(literal string, quoted bool) string {
	if !strings.Contains(literal, `\`) {
		return literal
	}
	if isWindowsPath := strings.HasPrefix(literal[1:], `:\`) || strings.HasPrefix(literal, `.\`); isWindowsPath && !quoted {
		return strings.ReplaceAll(literal, `\`, "/")
	}
	var out strings.Builder
	for i := 0; i < len(literal); i++ {
		if literal[i] == '\\' && i+1 < len(literal) && (!quoted || strings.IndexByte("\"\\$`", literal[i+1]) >= 0) {
			i++
		}
		out.WriteByte(literal[i])
	}
	return out.String()
}

func (w *walker) assign(assignments []*syntax.Assign) {
	const longestValue = 4096 // a=$a$a doubles each time
	if w.variables == nil {
		w.variables = map[string]string{}
	}
	for _, assignment := range assignments {
		if value := w.text(assignment.Value); assignment.Name != nil && len(value) <= longestValue {
			w.variables[assignment.Name.Value] = value
		}
	}
}

func (w *walker) redirect(step *Step, redirect *syntax.Redirect) {
	w.room--
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		if redirect.Hdoc != nil {
			step.Input = w.heredoc(redirect.Hdoc)
		}
	case syntax.WordHdoc:
		step.Input = w.text(redirect.Word)
	case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll, syntax.RdrClob:
		if target := w.text(redirect.Word); target == "$null" {
			step.Discards = true
		} else if !strings.HasPrefix(target, "/dev/") {
			step.Outputs = append(step.Outputs, target)
			step.Appends = redirect.Op == syntax.AppOut || redirect.Op == syntax.AppAll
		} else if target == "/dev/null" {
			step.Discards = true
		}
	}
}

// Printed returns the step's output when the line itself spells that out, and "" otherwise.
func (s Step) Printed() string {
	switch s.Program() {
	case "echo", "printf":
		return strings.ReplaceAll(strings.Join(s.Operands(), " "), `\n`, "\n")
	case "cat", "tee":
		return s.Input
	}
	return ""
}

// Operands returns the arguments that are not flags.
func (s Step) Operands() (operands []string) {
	for i, arg := range s.Args {
		if i > 0 && !strings.HasPrefix(arg, "-") {
			operands = append(operands, arg)
		}
	}
	return operands
}
