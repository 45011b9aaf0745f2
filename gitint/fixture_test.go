package gitint_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/diff"
)

// asHook makes the test binary print the staged change, so that git can run it as a hook.
const asHook = "GITINT_TEST_HOOK"

func TestMain(m *testing.M) {
	if os.Getenv(asHook) != "" {
		repo, err := gitint.Find(".")
		if err != nil {
			panic(err)
		}
		fmt.Print(summary(repo.Staged()))
		return
	}
	path, temp := os.Getenv("PATH"), os.TempDir()
	os.Clearenv()
	for name, value := range map[string]string{
		"PATH": path, "TMPDIR": temp, "GORACE": "atexit_sleep_ms=0", "GIT_CONFIG_NOSYSTEM": "1", "GIT_EDITOR": "true",
		"GIT_ALLOW_PROTOCOL": "file",
		"GIT_AUTHOR_NAME":    "Dev", "GIT_AUTHOR_EMAIL": "dev@example.com", "GIT_COMMITTER_NAME": "Dev",
		"GIT_COMMITTER_EMAIL": "dev@example.com",
	} {
		_ = os.Setenv(name, value)
	}
	m.Run()
}

// prelude gives scripts their verbs. start commits the files a and b; gate makes each commit write what it was given to $SEEN.
const prelude = `
save() { git add -A; git commit -q -m "${1:-Work}"; }
start() { git init -q -b main "$@" repo; cd repo; echo one >a; echo one >b; save Start; }
gate() {
	hooks=$(git rev-parse --git-path hooks); mkdir -p "$hooks"
	printf '#!/bin/sh\n%s=1 "%s" >"%s"\n' ` + asHook + ` "$SELF" "$SEEN" >"$hooks/pre-commit"; chmod +x "$hooks/pre-commit"
}
`

// play runs a shell script in an empty folder. It returns the work tree where the script ended, and what the gate saw.
func play(t *testing.T, script string) (repo *gitint.Repo, seen string) {
	t.Helper()
	self, _ := os.Executable()
	notes := t.TempDir()
	cmd := exec.Command("sh", "-ec", prelude+script+"\npwd >"+`"$ENDED"`)
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "SELF="+self, "SEEN="+notes+"/seen", "ENDED="+notes+"/ended")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	ended, _ := os.ReadFile(notes + "/ended")
	repo, err := gitint.Find(strings.TrimSpace(string(ended)))
	if err != nil {
		t.Fatal(err)
	}
	printed, _ := os.ReadFile(notes + "/seen")
	return repo, string(printed)
}

// summary has a line for each file, such as "modified a [one] [two]" with the removed and the added lines.
func summary(files []diff.File, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	var lines []string
	for _, file := range files {
		name, content := strings.TrimPrefix(file.OldPath+">"+file.Path, ">"), fmt.Sprint(file.Removed(), file.Added())
		if file.Opaque {
			content = "opaque"
		}
		lines = append(lines, fmt.Sprint(file.Op, " ", name, " ", content))
	}
	return strings.Join(lines, "\n")
}

type scenario struct{ script, want string }

func eachScenario(t *testing.T, scenarios map[string]scenario, read func(repo *gitint.Repo, seen string) string) {
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := read(play(t, s.script)); got != s.want {
				t.Errorf("got\n%.2000s\nwant\n%s", got, s.want)
			}
		})
	}
}
