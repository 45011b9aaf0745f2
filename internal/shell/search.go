package shell

import "strings"

// searchSteps reads the commonest line of all, a pipeline of searches with plain words, at a fraction of the parser's cost.
// It reports false for any other line.
func searchSteps(line string) (steps []Step, ok bool) {
	if program, _, _ := strings.Cut(line, " "); !isSearch(program) {
		return nil, false
	}
	words, first := make([]string, 0, 8), 0
	steps = make([]Step, 0, 2)
	for {
		if line = strings.TrimLeft(line, " "); line != "" && line[0] != '|' {
			var word string
			if word, line, ok = cutPlainWord(line); !ok || len(words) == first && !isSearch(word) {
				return nil, false
			}
			words = append(words, word)
			continue
		}
		if len(words) == first {
			return nil, false
		}
		piped := line != ""
		steps = append(steps, Step{Args: words[first:len(words):len(words)], Piped: piped, Decides: !piped})
		if !piped {
			return steps, true
		}
		line, first = line[1:], len(words)
	}
}

func isSearch(program string) bool {
	switch program {
	case "cat", "find", "grep", "head", "ls", "nl", "rg", "sed", "sort", "tail", "wc":
		return true
	}
	return false
}

// cutPlainWord takes the first word off a line, if it is bare or wholly quoted, and holds nothing that the shell would expand.
func cutPlainWord(line string) (word, rest string, ok bool) {
	if quote := line[:1]; quote == "'" || quote == `"` {
		word, rest, ok = strings.Cut(line[1:], quote)
		ok = ok && !strings.ContainsFunc(word, func(r rune) bool { return r < ' ' || r > '~' }) && (quote == "'" || !strings.ContainsAny(word, "$`\\"))
	} else {
		rest = strings.TrimLeftFunc(line, isBare)
		word, ok = line[:len(line)-len(rest)], true
	}
	return word, rest, ok && (rest == "" || rest[0] == ' ' || rest[0] == '|')
}

func isBare(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune("-_./,:=*+", r)
}
