package mask

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// Hides reports whether a path is hidden.
func (m *Masker) Hides(name string) bool {
	return name != "" && len(m.fragments) > 0 && m.fragments.Match(strings.ReplaceAll(name, `\`, "/"))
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
	for _, name := range slices.Concat(paths, m.fragments) {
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
	if len(m.fragments) == 0 {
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

// namesHidden reports whether a command line names a hidden file or folder.
func (m *Masker) namesHidden(line string) bool {
	if len(m.fragments) == 0 {
		return false
	}
	for word := range strings.FieldsFuncSeq(line, endsWord) {
		if m.hidesWord(word) || m.Hides(word+"/") {
			return true
		}
	}
	return slices.ContainsFunc(m.spaced, func(name string) bool { return strings.Contains(line, name) })
}
