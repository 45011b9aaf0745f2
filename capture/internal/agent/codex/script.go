package codex

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
)

// scriptCall is a tool call in the JavaScript of code mode. args holds only the arguments that are spelled out.
type scriptCall struct {
	tool string
	args adapter.Fields
}

// token is a word, a sign, or a literal.
type token struct {
	text    string
	literal bool
}

// scriptCalls finds each tools.NAME(...) in a script.
func scriptCalls(script string) (calls []scriptCall) {
	tokens, constants := tokenize(script), map[string]string{}
	at := func(i int) token {
		if i < len(tokens) {
			return tokens[i]
		}
		return token{}
	}
	sign := func(i int, signs ...string) bool { return !at(i).literal && slices.Contains(signs, at(i).text) }
	// value is what the token stands for, if nothing is joined to it.
	value := func(i int) json.RawMessage {
		text, known := constants[at(i).text]
		if at(i).literal {
			text, known = at(i).text, true
		}
		if !known || !sign(i+1, ",", "}", ")") {
			return nil
		}
		encoded, _ := json.Marshal(text)
		return encoded
	}
	for i := range tokens {
		if sign(i+1, "=") && at(i+2).literal && !sign(i+3, "+", ".") {
			constants[at(i).text] = at(i + 2).text
		}
		if !sign(i, "tools") || !sign(i+1, ".") || !sign(i+3, "(") {
			continue
		}
		call := scriptCall{tool: at(i + 2).text, args: adapter.Fields{"input": value(i + 4)}}
		for j := i + 5; sign(i+4, "{") && !sign(j, "}", "tools", ""); j++ {
			if sign(j+1, ":") {
				call.args[at(j).text] = value(j + 2)
			} else if sign(j-1, "{", ",") { // {cmd} is short for {cmd: cmd}
				call.args[at(j).text] = value(j)
			}
		}
		calls = append(calls, call)
	}
	return calls
}

func tokenize(script string) []token {
	tokens := make([]token, 0, 64)
	inWord := func(r rune) bool {
		return r == '_' || r == '$' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
	}
	for script = strings.TrimSpace(script); script != ""; script = strings.TrimSpace(script) {
		rest := strings.TrimLeftFunc(script, inWord)
		switch first := script[0]; {
		case strings.HasPrefix(script, "//"):
			_, rest, _ = strings.Cut(script, "\n")
		case first == '"' || first == '\'' || first == '`':
			var next token
			next, rest = stringLiteral(script)
			tokens = append(tokens, next)
		case rest != script:
			tokens = append(tokens, token{text: script[:len(script)-len(rest)], literal: first >= '0' && first <= '9'})
		default:
			tokens, rest = append(tokens, token{text: script[:1]}), script[1:]
		}
		script = rest
	}
	return tokens
}

// stringLiteral reads up to the closing quote. A template with ${...} in it is no literal.
func stringLiteral(script string) (token, string) {
	var text strings.Builder
	literal := true
	for i := 1; i < len(script); i++ {
		switch c := script[i]; {
		case c == script[0] && literal:
			return token{text: text.String(), literal: true}, script[i+1:]
		case c == script[0]:
			return token{text: "`"}, script[i+1:]
		case c == '\\' && i+1 < len(script):
			size := 2
			if script[i+1] == 'u' {
				size = min(6, len(script)-i)
			}
			meant := script[i+1 : i+size]
			_ = json.Unmarshal([]byte(`"`+script[i:i+size]+`"`), &meant) // any other escape stands for its own letter
			text.WriteString(meant)
			i += size - 1
		default:
			literal = literal && (script[0] != '`' || !strings.HasPrefix(script[i:], "${"))
			text.WriteByte(c)
		}
	}
	return token{text: "`"}, ""
}
