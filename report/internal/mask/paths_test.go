package mask

import (
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/pathlist"
)

func TestAPatternHidesAPathHoweverTextSpellsIt(t *testing.T) {
	hidden, _ := pathlist.Read(strings.NewReader("hr/*.csv\n!hr/open.csv\ndeals/**"))
	m := New(nil, hidden, nil, []diff.File{{Path: "hr/pay.csv"}, {Path: "hr/open.csv"}, {Path: "web/hr/form.csv"}})
	for name, want := range map[string]bool{
		"hr/pay.csv": true, "./hr/new.csv": true, "b/hr/pay.csv": true, "/srv/shop/hr/new.csv": true, `C:\shop\hr\pay.csv`: true,
		"hr/open.csv": false, "web/hr/form.csv": false, "/srv/shop/web/hr/form.csv": false, "hr/notes.md": false,
	} {
		if m.Hides(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
	if _, output := m.Call("cat new.csv", "hr", "rows"); output != leftOut {
		t.Errorf("from inside the folder: got %s", output)
	}
	for command, want := range map[string]string{
		"cat hr/*": leftOut, "cat ./hr/p*": leftOut, "cd hr; cat new.csv": leftOut, "grep -rh price deals": leftOut,
		"cat web/*": "rows", "cd hr; cat notes.md": "rows",
	} {
		if _, output := m.Call(command, "", "rows"); output != want {
			t.Errorf("%s: got %s", command, output)
		}
	}
}
