// Package mask hides home folders, redacted paths and secrets in text, diffs and commands.
package mask

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/pathlist"
	"github.com/orunmila-dev/orunmila/internal/secret"
)

// Redacted stands where a hidden path was, and leftOut where its content was.
const (
	Redacted = "[redacted]"
	leftOut  = "[redacted content]"
)

// Masker hides things, and remembers what it hid.
type Masker struct {
	homes  []string
	hidden pathlist.List
	// files tells of each known path in the repository whether it is hidden.
	files map[string]bool
	// names holds the base names that only hidden files have.
	names map[string]bool
	// spaced holds the hidden paths and fragments that do not read as one word.
	spaced []string
	finder secret.Masker

	secrets, paths map[string]bool
	hidHome        bool
	shownAs        map[string]string
}

// Tally counts the different things that were hidden.
type Tally struct {
	Secrets, Paths int
	Home           bool
}

// New returns a Masker that knows the hidden files in the sessions and the files.
func New(homes []string, hidden pathlist.List, sessions []event.Session, files []diff.File) *Masker {
	m := &Masker{hidden: hidden, names: map[string]bool{}, secrets: map[string]bool{}, paths: map[string]bool{}, shownAs: map[string]string{}}
	for _, home := range homes {
		m.homes = append(m.homes, spellingsOf(home)...)
	}
	m.homes = longestFirst(m.homes)
	if len(hidden) > 0 {
		m.learnNames(pathsIn(sessions, files))
	}
	return m
}

// Tally returns what has been hidden so far.
func (m *Masker) Tally() Tally { return Tally{len(m.secrets), len(m.paths), m.hidHome} }

// Count adds what another Masker has hidden to the tally.
func (m *Masker) Count(other *Masker) {
	maps.Copy(m.secrets, other.secrets)
	maps.Copy(m.paths, other.paths)
	m.hidHome = m.hidHome || other.hidHome
}

func (m *Masker) foundSecret(fingerprint string) { m.secrets[fingerprint] = true }

// Text hides whatever it recognises in free text.
func (m *Masker) Text(text string) string {
	if text == "" {
		return ""
	}
	text = secret.Shown(m.finder.Text(m.withoutPaths(text)), m.foundSecret)
	for _, home := range m.homes {
		text = m.withoutHome(text, home)
	}
	return text
}

// spellingsOf returns a folder as paths and JSON write it, and as agents write it in the names of their own folders.
func spellingsOf(home string) []string {
	home = strings.TrimRight(home, `/\`)
	if len(home) <= len("C:") {
		return nil
	}
	slashed := strings.ReplaceAll(home, `\`, "/")
	spellings := []string{home, slashed, strings.ReplaceAll(home, `\`, `\\`)}
	if strings.Count(slashed, "/") > 1 {
		spellings = append(spellings, strings.NewReplacer("/", "-", ":", "-", ".", "-").Replace(slashed))
	}
	return spellings
}

func (m *Masker) withoutHome(text, home string) string {
	if !strings.Contains(text, home) {
		return text
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, home)
		if out.WriteString(before); !found {
			return out.String()
		}
		longerName := after != "" && (isNamePart(after[0]) || after[0] == '-' && strings.ContainsAny(home, `/\`))
		// "/root" is a common end of other paths; "/home/name" is not.
		nested := before != "" && isNamePart(before[len(before)-1]) && strings.LastIndexByte(home, '/') == 0
		if longerName || nested {
			out.WriteString(home)
		} else {
			out.WriteString("~")
			m.hidHome = true
		}
		text = after
	}
}

func isNamePart(c byte) bool {
	return c == '_' || c < unicode.MaxASCII && (unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c)))
}

func pathsIn(sessions []event.Session, files []diff.File) []string {
	paths := map[string]bool{}
	add := func(files []diff.File) {
		for _, file := range files {
			paths[file.Path], paths[file.OldPath] = true, true
		}
	}
	add(files)
	for _, session := range sessions {
		for i := range session.Events {
			e := &session.Events[i]
			if add(e.Changes); e.Kind == event.Read || e.Kind == event.Write {
				paths[e.Target] = true
			}
		}
	}
	return slices.Collect(maps.Keys(paths))
}

func longestFirst(texts []string) []string {
	slices.SortFunc(texts, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	return slices.Compact(texts)
}
