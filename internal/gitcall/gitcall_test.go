package gitcall

import (
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/internal/diff"
)

// foreseen puts a commit's files and message on one line. staged.go is staged, and api/new.go is unknown to git.
func foreseen(line string) string {
	staged := []diff.File{{Path: "staged.go", Op: diff.Added}}
	changed := append([]diff.File{{Path: "api/edited.go", Op: diff.Modified}, {Path: "api/new.go", Op: diff.Added}}, staged...)
	commit, checked := Foresee(line, "/work")
	if !checked {
		return "unchecked"
	}
	var words []string
	for _, file := range commit.Holds(staged, changed, "/work") {
		words = append(words, file.Path)
	}
	return strings.Join(words, " ") + ": " + strings.TrimSpace(commit.Message)
}

var lines = map[string]string{
	"git status":                                   "unchecked",
	"echo git commit":                              "unchecked",
	"git commit -n -m One":                         "unchecked",
	"git commit -m --no-verify":                    "staged.go: --no-verify",
	"git commit -m One --message=Two":              "staged.go: One\n\nTwo",
	"git commit -qam'One = two'":                   "api/edited.go staged.go: One = two",
	"git commit -uno -m One":                       "staged.go: One",
	"git add -A && git commit -m One":              "api/edited.go api/new.go staged.go: One",
	"git add -u; git commit -m One":                "api/edited.go staged.go: One",
	"cd api && git add new.go && git commit":       "api/new.go staged.go: ",
	"git -C api add . && git commit -m One":        "api/edited.go api/new.go staged.go: One",
	"git add '*w.go' && git commit -m One":         "api/new.go staged.go: One",
	"git commit --author Dev -m One api/edited.go": "api/edited.go staged.go: One",
	"git commit -F - <<END\nOne\nEND":              "staged.go: One",
	"git commit -m \"$(cat <<END\nOne\nEND\n)\"":   "staged.go: One",
	"git commit -m \"$MESSAGE\"":                   "staged.go: ",
	"rm old.go && git commit -m 'Remove old.go'":   "staged.go: ",
}

func TestForesee(t *testing.T) {
	for line, want := range lines {
		if got := foreseen(line); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func FuzzForesee(f *testing.F) {
	for line := range lines {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		if got := foreseen(line); got != "unchecked" && !strings.Contains(got, "staged.go") {
			t.Errorf("what was staged is left out: %q", got)
		}
	})
}
