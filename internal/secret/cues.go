package secret

import (
	"slices"
	"strings"
	"sync"
)

type cue struct {
	text     string
	assigned bool
	shape    int
}

// pairOf maps two characters to a small number, whatever their case. Other pairs may share it.
func pairOf(text string) int { return int(text[0]&31)<<5 | int(text[1]&31) }

var cuesByPair = sync.OnceValue(func() *[1 << 10][]cue {
	table := new([1 << 10][]cue)
	for n, s := range shapes() {
		for _, text := range s.cues {
			text, assigned := strings.CutSuffix(text, "*")
			table[pairOf(text)] = append(table[pairOf(text)], cue{text, assigned, n})
		}
	}
	return table
})

// cuedShapes reads the text once, and sets a bit for each shape that is worth looking for.
func cuedShapes(text string) (cued uint32) {
	table := cuesByPair()
	for ; len(text) > 2; text = text[1:] {
		for _, c := range table[pairOf(text)] {
			if n := len(c.text); len(text) >= n && text[2]&31 == c.text[2]&31 && strings.EqualFold(text[:n], c.text) && (!c.assigned || isAssigned(text[n:])) {
				cued |= 1 << c.shape
			}
		}
	}
	return cued
}

// isAssigned reports whether the last few letters of a name lead to a colon or an equals sign.
func isAssigned(rest string) bool {
	end := strings.IndexAny(rest[:min(len(rest), 40)], ":=")
	return end >= 0 && slices.Contains([]string{"", "s", "wd", "word", "phrase", "_base"}, strings.ToLower(strings.TrimRight(rest[:end], "\\\"'] \t")))
}
