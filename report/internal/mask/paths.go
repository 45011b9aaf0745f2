package mask

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// Hides reports whether a path is hidden. Text may put folders before the repository's root, so each tail of
// the path is tried, down to one that is a known file.
func (m *Masker) Hides(name string) bool {
	if len(m.hidden) == 0 {
		return false
	}
	const deepest = 32 // keeps a word of many slashes cheap
	tail := strings.ReplaceAll(name, `\`, "/")
	if strings.HasSuffix(tail, "/") {
		tail += "?" // a folder is hidden if any file in it would be
	}
	for depth := 0; tail != "" && depth < deepest; depth++ {
		if hidden, known := m.files[tail]; known {
			return hidden
		} else if m.hidden.Match(tail) {
			return true
		}
		_, tail, _ = strings.Cut(tail, "/")
	}
	return false
}

// Path returns a path as it may be shown.
func (m *Masker) Path(name string) string {
	shown, known := m.shownAs[name]
	if !known {
		if shown = Redacted; m.Hides(name) {
			m.foundPath(name)
		} else {
			shown = m.Text(name)
		}
		m.shownAs[name] = shown
	}
	return shown
}

// foundPath counts by base name, since text spells one path in many ways.
func (m *Masker) foundPath(name string) { m.paths[path.Base(name)] = true }

func (m *Masker) learnNames(paths []string) {
	m.files = map[string]bool{}
	for _, name := range paths {
		if filepath.IsLocal(name) {
			m.files[name] = m.hidden.Match(name)
		}
	}
	for _, name := range paths {
		if base := path.Base(name); m.Hides(name) && strings.Contains(base, ".") {
			m.names[base] = true
		}
	}
	for _, name := range paths {
		if !m.Hides(name) {
			delete(m.names, path.Base(name))
		}
	}
	for _, name := range slices.Concat(paths, m.hidden.Lines()) {
		if m.Hides(name) && strings.ContainsFunc(name, endsWord) {
			m.spaced = append(m.spaced, name)
		}
	}
	for name := range m.names {
		if strings.ContainsFunc(name, endsWord) {
			m.spaced = append(m.spaced, name)
		}
	}
	m.spaced = longestFirst(m.spaced)
}

func endsWord(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r) || strings.ContainsRune("\"'`()[]{}<>,;:=|&*“”‘’…", r)
}

func (m *Masker) hidesWord(word string) bool {
	return m.Hides(word) || m.names[path.Base(word)] || strings.Contains(word, "/") && m.Hides(word+"/")
}

// withoutPaths replaces each word that is a hidden path.
func (m *Masker) withoutPaths(text string) string {
	if len(m.hidden) == 0 {
		return text
	}
	const joined = "\uf8ff" // a private-use character, which makes one word of a path with spaces
	for _, name := range m.spaced {
		if strings.Contains(text, name) {
			m.foundPath(name)
			text = strings.ReplaceAll(text, name, joined)
		}
	}
	var out strings.Builder
	done, at := 0, 0
	for word := range strings.FieldsFuncSeq(text, endsWord) {
		at += strings.Index(text[at:], word)
		name := strings.TrimRight(word, ".!?")
		if isSpaced := strings.Contains(name, joined); isSpaced || m.hidesWord(name) {
			if !isSpaced {
				m.foundPath(name)
			}
			out.WriteString(text[done:at] + Redacted)
			done = at + len(name)
		}
		at += len(word)
	}
	return out.String() + text[done:]
}

// namesHidden reports whether a command line names a hidden file or folder. dir is where it ran.
func (m *Masker) namesHidden(line, dir string) bool {
	const longestFolder = 1024
	if len(m.hidden) == 0 {
		return false
	}
	for word := range strings.FieldsFuncSeq(line, endsWord) {
		if m.hidesWord(word) || m.Hides(word+"/") {
			return true
		}
	}
	previous := ""
	for word := range strings.FieldsFuncSeq(line, endsGlob) {
		full := path.Join(dir, word)
		if m.Hides(full) || m.expandsToHidden(full) {
			return true
		} else if previous == "cd" && len(full) < longestFolder {
			dir = full
		}
		previous = word
	}
	return slices.ContainsFunc(m.spaced, func(name string) bool { return strings.Contains(line, name) })
}

func endsGlob(r rune) bool { return r != '*' && endsWord(r) }

// expandsToHidden is true of a shell pattern such as hr/* when the list has hr/*.csv.
func (m *Masker) expandsToHidden(word string) bool {
	if !strings.Contains(word, "*") || !strings.Contains(word, "/") {
		return false
	}
	covers := func(name string) bool {
		matched, _ := path.Match(path.Clean(word), strings.TrimPrefix(name, "/"))
		return matched
	}
	for name, hidden := range m.files {
		if hidden && covers(name) {
			return true
		}
	}
	return m.Hides(word) || slices.ContainsFunc(m.hidden.Lines(), covers)
}
