package shell

import (
	"reflect"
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
		`grep "a\"b"`, "ls | xargs rm", "cat=1 ls", "'ls' a", "grep '\xff'", "sed -i s/a/b/ c"}, searches...) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		got, ok := searchSteps(line)
		if !ok || len(line) > longestLine || nesting(line) > mostNesting {
			return
		}
		w := &walker{}
		if _, parsed := w.script(line, position{decides: true}); !parsed || !reflect.DeepEqual(got, w.steps) {
			t.Errorf("%q gave %+v, and the parser %+v (%v)", line, got, w.steps, parsed)
		}
	})
}
