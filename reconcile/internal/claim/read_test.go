package claim

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/examples"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/model"
)

// labelOf gives the letter that examples.txt uses for a claim.
func labelOf(c Claim, genre Genre) byte {
	switch {
	case genre == Prompt && c.Kind == Change:
		return 'K'
	case genre == Prompt:
		return 'E'
	case c.Kind.IsAction():
		return 'G'
	}
	return map[Kind]byte{
		Test: 'T', Build: 'B', Lint: 'L', Types: 'Y', Format: 'F', Hooks: 'A', Checks: 'A', CI: 'I', Works: 'W',
		Change: 'C', Behaviour: 'D', Admission: 'X',
	}[c.Kind]
}

func TestExamples(t *testing.T) {
	all, err := examples.Load("examples.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range all {
		genre := Genre(slices.Index(model.Genres[:], e.Genre))
		reading := Read(e.Text, genre)
		last := reading.Sentences[len(reading.Sentences)-1]
		var got []byte
		for _, c := range reading.Claims {
			if label := labelOf(c, genre); c.Sentence == last && (c.Certainty >= Likely || c.Kind.IsAction() || !strings.Contains(e.Labels, string(label))) {
				got = append(got, label)
			}
		}
		if want := slices.Sorted(slices.Values([]byte(e.Labels))); !bytes.Equal(slices.Compact(slices.Sorted(slices.Values(got))), want) {
			t.Errorf("examples.txt:%d: %q reads as %q, want %q", e.Line, last.Text, got, want)
		}
		for _, name := range last.Names {
			isTarget := slices.ContainsFunc(e.Targets, func(target string) bool { return strings.HasSuffix(name.Text, target) })
			if e.Targets != nil && (name.Target > 0.5) != isTarget {
				t.Errorf("examples.txt:%d: %s has a target score of %v", e.Line, name.Text, name.Target)
			}
		}
	}
}

func TestWeightsAreWhatTheTrainerWrites(t *testing.T) {
	out := filepath.Join(t.TempDir(), "weights.bin")
	if output, err := exec.Command("go", "run", "./train", "-out", out).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if written, err := os.ReadFile(out); err != nil || string(written) != weights {
		t.Errorf("weights.bin is out of date: run go generate (%v)", err)
	}
}
