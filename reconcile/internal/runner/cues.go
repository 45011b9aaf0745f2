package runner

import (
	"iter"
	"strings"
)

// cues are the plain texts that each of some formats needs in a line. They spare running the formats' patterns.
type cues struct {
	texts   []string
	letters []uint64
}

func cuesOf[T any](formats []T, cue func(T) string) (c cues) {
	for _, format := range formats {
		c.texts, c.letters = append(c.texts, cue(format)), append(c.letters, lettersOf(cue(format)))
	}
	return c
}

// lettersOf sets a bit for each byte of a text. Several bytes share a bit.
func lettersOf(text string) (bits uint64) {
	for i := range len(text) {
		bits |= 1 << (text[i] % 64)
	}
	return bits
}

// in yields the index of each cue that a line holds. Most are ruled out by a letter that it lacks.
func (c cues) in(line string) iter.Seq[int] {
	return func(yield func(int) bool) {
		held := lettersOf(line)
		for i, needed := range c.letters {
			if needed&^held == 0 && strings.Contains(line, c.texts[i]) && !yield(i) {
				return
			}
		}
	}
}
