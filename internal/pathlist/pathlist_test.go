package pathlist

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func listOf(t *testing.T, text string) List {
	list, err := Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return list
}

func TestAListAsPeopleSaveIt(t *testing.T) {
	const clean = "*.csv\n/dist/\n# a comment\n./my notes\t# another\nC#/ # and another\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	texts := []string{wide, "\ufeff" + clean}
	for _, lineEnd := range []string{"\n", "\r\n", "\r", "  \n\n  "} {
		texts = append(texts, strings.ReplaceAll(clean, "\n", lineEnd))
	}
	for _, text := range texts {
		if list := listOf(t, text); !slices.Equal(list.Lines(), []string{"*.csv", "/dist/", "my notes", "C#/"}) || !list.Match("a/b.csv") {
			t.Errorf("%q: got %q", text, list.Lines())
		}
	}
}

func TestALineIsAFragmentAndAPattern(t *testing.T) {
	for text, c := range map[string]struct{ matches, misses string }{
		"/dist/\n.snap":        {"dist/a web/dist/a a.snap.new", "redist/a snap"},
		"app/[id]/":            {"app/[id]/page.tsx", "app/x/page.tsx"},
		"hr/*":                 {"hr/a hr/2026/a", "web/hr/a hr.go"},
		"**/data/*.csv":        {"data/a.csv data/old/data/a.csv", "data/old/a.csv"},
		"q[!1]-?.txt":          {"a/q2-x.txt", "q1-x.txt"},
		"*.csv\n!open/*.csv":   {"a.csv hr/a.csv", "open/a.csv"},
		"hr*/\n!hr1/README.md": {"hr1/README.md", "hr1"},
		"pay\n!pay.go":         {"pay.go", "tax.go"},
	} {
		list := listOf(t, text)
		for path := range strings.FieldsSeq(c.matches + " " + c.misses) {
			if want := slices.Contains(strings.Fields(c.matches), path); list.Match(path) != want {
				t.Errorf("%q on %s: want %v", text, path, want)
			}
		}
	}
}

func TestOneListCannotLiftAnother(t *testing.T) {
	if !append(listOf(t, "*.csv"), listOf(t, "!*.csv")...).Match("a.csv") {
		t.Error("the second list lifted the first")
	}
}
