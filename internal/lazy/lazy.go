// Package lazy builds word sets and patterns on first use. Every agent hook starts
// this program, and most need none of them.
package lazy

import (
	"regexp"
	"strings"
	"sync"
)

// Regexp returns a function that compiles the pattern once.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// Set returns a test for membership among space-separated words.
func Set(words string) func(string) bool {
	set := sync.OnceValue(func() map[string]bool {
		members := map[string]bool{}
		for word := range strings.FieldsSeq(words) {
			members[word] = true
		}
		return members
	})
	return func(word string) bool { return set()[word] }
}

// Table returns a look-up from each of the space-separated words to the value that they are listed under.
func Table[V comparable](groups func() map[V]string) func(string) (V, bool) {
	table := sync.OnceValue(func() map[string]V {
		values := map[string]V{}
		for value, words := range groups() {
			for word := range strings.FieldsSeq(words) {
				values[word] = value
			}
		}
		return values
	})
	return func(word string) (V, bool) {
		value, ok := table()[word]
		return value, ok
	}
}
