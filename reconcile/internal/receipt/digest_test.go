package receipt

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/internal/diff"
)

// These are for the tests outside the package.
var IDOf, SourceEdit = receiptID, sourceEdit

func ExpectRoundTrip(t *testing.T, id string, content []byte) {
	if r, err := parseReceipt(id, content); err == nil {
		again, err := parseTrailer(trailersIn(r.trailer())[0])
		if err != nil || again.Code != r.Code || len(r.trailer()) > longestTrailer {
			t.Errorf("trailer %q: %v", r.trailer(), err)
		}
	}
}

func sourceEdit(path, before, after string) []diff.File {
	return []diff.File{diff.Compare(path, diff.Modified, []byte(before), []byte(after))}
}

func TestDigestsOfSuccessiveChangesAddUp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edited := func(lines []string) []string {
		lines = slices.Clone(lines)
		for range 1 + random.IntN(4) {
			at := random.IntN(len(lines) + 1)
			lines = slices.Replace(lines, at, min(len(lines), at+random.IntN(3)), []string{"a\n", "b\n", "\n", "c\n"}[random.IntN(4):][:random.IntN(2)]...)
		}
		return lines
	}
	between := func(a, b []string) digest {
		return digestOf(sourceEdit("tax.py", strings.Join(a, ""), strings.Join(b, "")))
	}
	for range 500 {
		first := edited(slices.Repeat([]string{"a\n", "x\n", "y\n"}, random.IntN(9)))
		second := edited(first)
		if third := edited(second); between(first, second)+between(second, third) != between(first, third) {
			t.Fatalf("%q, %q, %q", first, second, third)
		}
	}
	if between([]string{"a\n", "b\n", "c\n"}, []string{"b\n", "a\n", "c\n"}) == 0 {
		t.Error("swapping two lines went unseen")
	}
}
