package shell

import (
	"reflect"
	"strings"
	"testing"
)

var searches = []string{"grep -rn 'func Total(' pkg | head -10", `rg -n "a b|c" --glob=*.go`, "sed -n 1,40p a.go", "cat a|sort|wc -l", "ls  '' "}

func TestSearchesNeedNoParser(t *testing.T) {
	for _, line := range searches {
		if _, ok := searchSteps(line); !ok {
			t.Errorf("%q was left to the parser", line)
		}
	}
}

func FuzzSearchesAgreeWithTheParser(f *testing.F) {
	for _, line := range append([]string{"", "ls |", "ls || rm a", "ls |& cat", "cat a > b", "ls; rm a", "ls\nrm a", "ls # rm a", `grep "$(rm a)"`, "grep 'a", "grep 'a'b",
		`grep "a\"b"`, "ls | xargs rm", "cat=1 ls", "'ls' a", "grep '\xff'", "sed -i s/a/b/ c", "grep '" + strings.Repeat("(", mostNesting+1) + "'"}, searches...) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		got, ok := Parse(line)
		w := &walker{room: longestLine}
		if _, parsed := w.script(line, position{decides: true}); parsed != ok || !reflect.DeepEqual(got, w.steps) {
			t.Errorf("%q gave %+v, and the parser %+v (%v)", line, got, w.steps, parsed)
		}
	})
}
