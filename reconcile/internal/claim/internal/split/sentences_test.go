package split

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestLineEndsAndColoursDoNotCount(t *testing.T) {
	const text = "Summary\n\n- Added a retry\n  to the client\n- All tests pass\n"
	want := []string{"Summary", "Added a retry to the client", "All tests pass"}
	for _, saved := range []string{
		text, strings.ReplaceAll(text, "\n", "\r"), strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r\r\n"),
		strings.Replace(text, "a retry", "a&nbsp;retry\x00", 1), strings.Replace(text, "All tests", "\x1b[1;32mAll tests\x1b[m", 1),
	} {
		var got []string
		for _, sentence := range Sentences(saved) {
			got = append(got, sentence.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q", saved, got)
		}
	}
}

func TestLongRunsAreReadInLinearTime(t *testing.T) {
	const length, ample = 500_000, 10 * time.Second // quadratic reading takes minutes
	for _, unit := range []string{"`", "“", "“ ", "\r", "[", "*", `"`, "(", "/"} {
		start := time.Now()
		if Sentences("Updated " + strings.Repeat(unit, length)); time.Since(start) > ample {
			t.Errorf("a run of %q took %v", unit, time.Since(start))
		}
	}
}
