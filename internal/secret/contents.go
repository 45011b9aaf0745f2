package secret

import (
	"slices"
	"strings"
)

// Hunk masks the lines of a change to a file, each of which starts with its '+', '-' or space. It leaves the slice as it is.
func (m *Masker) Hunk(path string, lines []string) []string {
	var joined strings.Builder
	for _, line := range lines {
		joined.WriteString(strings.ReplaceAll(line[min(1, len(line)):], "\n", " "))
		joined.WriteByte('\n')
	}
	mask := m.Text
	if File(path) {
		mask = m.Contents
	}
	masked := mask(joined.String())
	if masked == joined.String() {
		return lines
	}
	lines = slices.Clone(lines)
	for i, line := range strings.Split(masked, "\n")[:len(lines)] {
		lines[i] = lines[i][:min(1, len(lines[i]))] + line
	}
	return lines
}

// Contents masks the text of a file that is secret by nature. A setting keeps its name.
func (m *Masker) Contents(text string) string { return eachLine(text, m.secretLine) }

// Settings masks the lines that read NAME=value, for output in which such a file is only a part.
func (m *Masker) Settings(text string) string {
	return eachLine(text, func(line string) string {
		from, to := settingIn(line)
		name := strings.TrimPrefix(strings.TrimRight(line[:from], `"' `), "export ")
		isStatus := to-from <= len("255") && all(line[from:to], isDigit) // what `echo EXIT=$?` prints is evidence
		if !strings.HasSuffix(name, "=") || has(name, isLower) || isStatus || isPlaceholder(line[from:to]) {
			return line
		}
		return m.secretLine(line)
	})
}

// Output masks what a program printed. A diff, a search or `head` may say which file its lines are from.
func (m *Masker) Output(text string) string {
	inSecretFile := false
	masked := m.Text(eachLine(withoutColors(text), func(line string) string {
		at := afterFileName(line)
		switch {
		case hasAnyPrefix(line, "diff -", "+++ ", "==> "):
			inSecretFile = slices.ContainsFunc(strings.Fields(line), File)
		case !inSecretFile || line == "" || hasAnyPrefix(line, "--- ", "index ", "new file ", "deleted file ", "#", `\`):
		case strings.HasPrefix(line, "@@ ") && strings.Contains(line, " @@"):
			at = strings.Index(line, " @@") + len(" @@")
		case hasAnyPrefix(line, "+", "-", " "):
			at = 1
		default:
			from, _ := settingIn(line)
			if inSecretFile = from > 0; inSecretFile { // or else the next program has begun
				return m.secretLine(line)
			}
		}
		if at == 0 {
			return line
		}
		return line[:at] + m.secretLine(line[at:])
	}))
	if !Masked(masked) {
		return text
	}
	return masked
}

// afterFileName returns where the text starts in a search's FILE:TEXT or FILE-NUMBER-TEXT, if the file is secret, and otherwise 0.
func afterFileName(line string) int {
	name := line[:indexOrEnd(line[:min(len(line), longestValue)], ": \t=")]
	for at := 1; at+2 < len(name); at++ {
		if name[at] == '-' && isDigit(name[at+1]) && strings.HasPrefix(strings.TrimLeft(name[at+1:], digits), "-") && File(name[:at]) {
			return at + 1
		}
	}
	// With a space after the colon, it is a message about the file.
	if rest := line[len(name):]; len(rest) > 1 && rest[0] == ':' && rest[1] != ' ' && File(name) {
		return len(name) + 1
	}
	return 0
}

func eachLine(text string, mask func(string) string) string {
	var out strings.Builder
	out.Grow(len(text))
	for line := range strings.Lines(text) {
		content := strings.TrimRight(line, "\r\n")
		out.WriteString(mask(content))
		out.WriteString(line[len(content):])
	}
	return out.String()
}

func (m *Masker) secretLine(line string) string {
	from, to := settingIn(line)
	value := line[from:to]
	if !has(value, func(c byte) bool { return isAlphanumeric(c) || c > '~' }) || maskAt(value) == len(value) {
		return m.Text(line)
	}
	return line[:from] + m.maskFor(value) + line[to:]
}

// settingIn returns the place of the value in a line such as `export NAME="value"` or `name: value`, or else of all its text.
func settingIn(line string) (from, to int) {
	text := strings.TrimLeft(line, " \t\ufeff")
	if numbered := strings.TrimLeft(text, digits); numbered != text && hasAnyPrefix(numbered, "\t", ":", "-", "→") {
		text = strings.TrimLeft(numbered, " \t:-→")
	}
	declared := strings.TrimPrefix(strings.TrimPrefix(text, "export "), "- ")
	name := strings.Trim(declared[:indexOrEnd(declared, "=:")], " \t\"'")
	rest := declared[indexOrEnd(declared, "=:"):]
	isPadding := strings.Trim(rest, "= ") == "" && (has(name, isLower) || len(rest) > 1)
	isAssigned := strings.HasPrefix(rest, "=") && !isPadding || rest == ":" || hasAnyPrefix(rest, ": ", `:"`)
	if name != "" && all(name, isWordPart) && (len(name) < 16 || !isRandom(name)) && isAssigned {
		text = strings.TrimLeft(rest[1:], " \t")
	}
	from, text = len(line)-len(text), strings.TrimRight(text, " \t,")
	if size := len(text); size >= 2 && (text[0] == '"' || text[0] == '\'') && text[size-1] == text[0] {
		return from + 1, from + size - 1
	}
	return from, from + len(text)
}
