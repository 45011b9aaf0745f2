package shell

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
)

// FromPowerShell returns a POSIX line that starts the same programs and writes the same files, for Parse to read.
// A line that is not PowerShell is returned as it is.
func FromPowerShell(line string) string {
	if !withinLimits(line) {
		return line
	}
	t := translator{variables: map[string]string{}}
	if posix := t.script(line, 0); !t.failed {
		return posix
	}
	return line
}

// deepest bounds brackets within brackets, and chained assignments.
const deepest = 20

type translator struct {
	variables map[string]string
	filled    int
	failed    bool
}

var (
	keywords  = lazy.Set("if elseif else foreach for while do until switch try catch finally function param")
	succeeded = lazy.Regexp(`(?i)^\s*(\$\?|\$LASTEXITCODE -eq 0)\s*$`)
	failed    = lazy.Regexp(`(?i)^\s*((-not|!) ?\$\?|\$LASTEXITCODE( -ne 0)?)\s*$`)
	givesUp   = lazy.Regexp(`(?i)\b(exit\s+[^0\s]|throw\b)`)
	// fileCall is a method of .NET that changes files.
	fileCall = lazy.Regexp(`(?i)(::|\.)(Write|Append|Delete|Move|Copy|Create|Save)\w*$`)
)

func (t *translator) script(text string, depth int) (posix string) {
	tokens, ok := tokensOf(text)
	if t.failed = t.failed || !ok || depth > deepest; t.failed {
		return ":"
	}
	var out strings.Builder
	joiner := ""
	for len(tokens) > 0 {
		end := slices.IndexFunc(tokens, func(each token) bool { return each.kind == separator })
		if end < 0 {
			end, tokens = len(tokens), append(tokens, token{kind: separator, text: ";"})
		}
		if words := slices.Clone(tokens[:end]); len(words) > 0 {
			guard, statement := t.guarded(words, depth)
			if guard != "" && joiner == ";" {
				joiner = guard
			}
			out.WriteString(joiner + " " + statement + " ")
			joiner = tokens[end].text
		}
		tokens = tokens[end+1:]
	}
	if out.Len() == 0 {
		return ":"
	}
	return out.String()
}

// guarded also returns && or || for an `if` that asks how the last command ended, as PowerShell 5.1 has neither.
func (t *translator) guarded(words []token, depth int) (guard, statement string) {
	if len(words) == 3 && strings.EqualFold(words[0].text, "if") && len(words[1].groups) == 1 && len(words[2].groups) == 1 {
		switch condition, body := words[1].groups[0], words[2].groups[0]; {
		case succeeded().MatchString(condition):
			return "&&", "{ " + t.script(body, depth+1) + "; }"
		case failed().MatchString(condition) && givesUp().MatchString(body):
			return "||", "exit 1"
		}
	}
	return "", t.statement(words, depth)
}

func (t *translator) statement(words []token, depth int) string {
	first := words[0]
	switch name := strings.ToLower(first.source); {
	case name[0] == '$' && len(words) > 2 && words[1].kind == assignment && depth < deepest:
		if delete(t.variables, name); len(words) == 3 && words[2].kind == quoted {
			t.variables[name] = words[2].text
		}
		return "_=$(" + t.statement(words[2:], depth+1) + ")"
	case first.kind == bare && keywords(strings.ToLower(first.text)):
		blocks := []string{":"}
		for _, word := range words {
			for _, group := range word.groups {
				blocks = append(blocks, t.script(group, depth+1))
			}
		}
		return "if :; then " + strings.Join(blocks, "; ") + "; fi"
	case (first.source == "&" || first.source == ".") && len(words) > 1:
		words = words[1:]
	case fileCall().MatchString(first.callee):
		words = slices.Insert(words, 0, token{text: first.callee})
	case first.kind != bare || strings.ContainsAny(first.source[:1], "$([{@-0123456789"): // an expression, whose value is printed
		words = slices.Insert(words, 0, token{text: "echo"})
	}
	return t.command(words, depth)
}

func (t *translator) command(words []token, depth int) string {
	var args, nested, redirections []string
	for i := 0; i < len(words); i++ {
		for _, group := range words[i].groups {
			nested = append(nested, "_=$("+t.script(group, depth+1)+") ")
		}
		switch word := words[i]; {
		case word.kind != redirection:
			args = append(args, t.valueOf(word))
		case !strings.Contains(word.text, "&") && i+1 < len(words):
			i++
			redirections = append(redirections, strings.TrimLeft(word.text, "*0123456789")+quote(t.valueOf(words[i])))
		}
	}
	if len(args) > 2 && strings.EqualFold(strings.TrimSuffix(args[0], ".exe"), "cmd") && strings.EqualFold(args[1], "/c") {
		return "( " + t.script(strings.Join(args[2:], " "), depth+1) + " ) " + strings.Join(redirections, " ")
	}
	args, redirect := asPOSIX(args)
	for i, arg := range args {
		args[i] = quote(arg)
	}
	return strings.Join(slices.Concat(nested, args, redirections, []string{redirect}), " ")
}

// valueOf fills in a variable that the line has set to a string, at the start of a word.
func (t *translator) valueOf(word token) string {
	const mostFilled = 50
	name, rest, hasRest := strings.Cut(word.text, "/")
	value, isKnown := t.variables[strings.ToLower(name)]
	if !isKnown || t.filled == mostFilled || strings.HasPrefix(word.source, "'") {
		return word.text
	}
	if t.filled++; hasRest {
		return value + "/" + rest
	}
	return value
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
