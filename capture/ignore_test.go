package capture

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/orunmila-dev/orunmila/capture/internal/treetest"
)

func TestAnIgnoreListAsPeopleSaveIt(t *testing.T) {
	const clean = "/dist/\n# a comment\n./my notes\t# another\nC#/ # and another\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, text := range []string{clean, wide, "\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "  \n\n  ")} {
		if got, err := ReadFragments(strings.NewReader(text)); !slices.Equal(got, Fragments{"/dist/", "my notes", "C#/"}) || err != nil {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func TestFragmentsMatchAnywhereInAPath(t *testing.T) {
	for path, want := range map[string]bool{"dist/a": true, "web/dist/a": true, "redist/a": false, "a.snap.new": true, "snap": false} {
		if got := (Fragments{"/dist/", ".snap"}).Match(path); got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}
}

func TestAnIgnoreListThatCannotBeReadIsNamed(t *testing.T) {
	for script, want := range map[string]string{
		"mkfifo .orunmila/ignore":                                   "not a regular file",
		"dd of=.orunmila/ignore bs=1 seek=200G count=0 2>/dev/null": "larger than 1 MiB",
		`printf 'a\000b\000' >.orunmila/ignore`:                     "not text",
	} {
		tree := treetest.New(t, "mkdir .orunmila; "+script)
		if _, err := ignoredIn(tree.Root, t.TempDir()); err == nil || !strings.Contains(err.Error(), ".orunmila/ignore: "+want) {
			t.Errorf("%s: got %v", script, err)
		}
	}
}
