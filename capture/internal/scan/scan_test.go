package scan

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/treetest"
)

// committed leaves the file clean as HEAD has it, and the file dirty with a change that is not committed.
const committed = "echo one >clean; echo one >dirty; echo out >.gitignore; commit; echo pending >dirty; "

func started(t *testing.T, script string) (treetest.Tree, Scanner) {
	tree := treetest.New(t, script)
	s := Scanner{Repo: tree.Repo, Dir: t.TempDir(), Name: "one", Ignored: func(path string) bool { return strings.HasPrefix(path, "skip") }}
	s.Recall = func(string) []string { return []string{"pending"} }
	if changes, err := s.Scan(false); !errors.Is(err, ErrFirstLook) || changes != nil {
		t.Fatalf("the first scan gave %v, %v", changes, err)
	}
	return tree, s
}

func TestScanReportsWhatChangedSinceTheLastOne(t *testing.T) {
	for name, c := range map[string]struct{ script, want string }{
		"nothing":                   {"touch clean dirty; git add dirty", ""},
		"a clean file edited":       {"echo two >clean", "modified clean -one +two"},
		"a dirty file edited again": {"echo PENDING >dirty", "modified dirty -pending +PENDING"},
		"a revert":                  {"git checkout -q dirty", "modified dirty -pending +one"},
		"a rename":                  {"mv dirty moved", "deleted dirty -pending; added moved +pending"},
		"an empty file":             {": >new", "added new"},
		"line endings alone":        {`printf 'one\r\n' >clean`, ""},
		"ignored files":             {"echo x >out; echo x >skipped", ""},
		"a binary file":             {`printf '\000' >logo`, "added logo opaque"},
		"a huge file":               {"dd of=big bs=1 seek=200G count=0 2>/dev/null", "added big opaque"},
		"a symbolic link":           {"ln -s dirty link", "added link +dirty"},
		"a pipe":                    {"rm clean; mkfifo clean pipe", "deleted clean -one"},
		"odd names": {`for name in -n 'a b' "$(printf 'c\nd')" 文; do echo x >"./$name"; done`,
			"added -n +x; added a b +x; added c\nd +x; added 文 +x"},
		"a commit of what was there": {"commit", ""},
		"an edit and a commit at once": {"echo two >clean; echo more >dirty; commit",
			"modified clean -one +two; modified dirty -pending +more"},
	} {
		t.Run(name, func(t *testing.T) {
			tree, s := started(t, committed)
			tree.Sh(c.script)
			for _, want := range []string{c.want, ""} {
				changes, err := s.Scan(strings.Contains(c.script, "commit"))
				if got := treetest.Describe(changes); got != want || err != nil {
					t.Errorf("got %q, %v; want %q", got, err, want)
				}
			}
		})
	}
}

func TestANameThatIsNotUTF8IsReportedOnce(t *testing.T) {
	tree, s := started(t, "")
	if err := os.WriteFile(tree.Root+"/caf\xe9", []byte("x\n"), 0o644); err != nil {
		t.Skip("this file system refuses such names")
	}
	for _, want := range []string{"added caf\xe9 +x", ""} {
		if changes, err := s.Scan(false); treetest.Describe(changes) != want || err != nil {
			t.Errorf("got %q, %v; want %q", treetest.Describe(changes), err, want)
		}
	}
}

func TestAFileIsLeftOutAsSoonAsItIsOnTheIgnoreList(t *testing.T) {
	tree, s := started(t, committed)
	tree.Sh("echo two >dirty")
	s.Ignored = func(path string) bool { return path == "dirty" }
	if changes, err := s.Scan(false); len(changes) > 0 || err != nil {
		t.Errorf("got %v, %v", changes, err)
	}
}

func TestScansPauseAfterOnePassesItsDeadline(t *testing.T) {
	tree, s := started(t, committed)
	tree.Sh("echo two >clean")
	overdue, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	if _, err := s.scanWithin(overdue, false); err == nil || !strings.Contains(err.Error(), "given up after 2s") {
		t.Errorf("got %v", err)
	}
	if _, err := s.Scan(false); !errors.Is(err, ErrPaused) {
		t.Errorf("during the pause: got %v", err)
	}
	if err := os.Chtimes(s.pauseFile(), time.Time{}, time.Now().Add(-pause)); err != nil {
		t.Fatal(err)
	}
	if changes, err := s.Scan(false); treetest.Describe(changes) != "modified clean -one +two" || err != nil {
		t.Errorf("after the pause: got %v, %v", changes, err)
	}
}

func TestAFirstCommitCountsAsWritten(t *testing.T) {
	tree, s := started(t, "")
	tree.Sh("echo one >a; commit")
	if changes, err := s.Scan(true); treetest.Describe(changes) != "added a +one" || err != nil {
		t.Errorf("got %v, %v", changes, err)
	}
}

func TestFollowKeepsWhatAnInterruptedLookMissed(t *testing.T) {
	tree, s := started(t, committed)
	tree.Sh("echo two >clean")
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Follow(ended); err == nil {
		t.Fatal("a look went on after its context ended")
	}
	if changes, err := s.Follow(t.Context()); treetest.Describe(changes) != "modified clean -one +two" || err != nil {
		t.Errorf("got %v, %v", changes, err)
	}
}

func TestLinesAreToldApartWithoutACopy(t *testing.T) {
	const start = `printf 'a\nb\n' >f; commit; printf 'a\nb\nmine\n' >f; printf 'x\r\ny\r\n' >new; echo K=1 >.env; seq 50001 >data`
	for name, c := range map[string]struct{ script, want string }{
		"a committed line replaced":    {`printf 'A\nb\nmine\n' >f`, "modified f -a +A"},
		"an uncommitted line replaced": {`printf 'a\nb\nyours\n' >f`, "modified f opaque +yours"},
		"an untracked file extended":   {"echo z >>new", "modified new +z"},
		"an untracked file deleted":    {"rm new", "deleted new opaque"},
		"a secret file":                {"echo L=2 >>.env; echo k >id_rsa", "modified .env opaque; added id_rsa opaque"},
		"a data set":                   {"echo 0 >>data", "modified data opaque"},
	} {
		t.Run(name, func(t *testing.T) {
			tree, s := started(t, start)
			tree.Sh("! grep -r -e mine -e K=1 -e 50001 " + s.Dir + "/fingerprints || exit 1; " + c.script)
			if changes, err := s.Scan(false); treetest.Describe(changes) != c.want || err != nil {
				t.Errorf("got %q, %v; want %q", treetest.Describe(changes), err, c.want)
			}
		})
	}
}

func TestSessionsShareFingerprintsAndOldOnesGo(t *testing.T) {
	tree, s := started(t, committed)
	count := func(dir string) int { return len(newestFirst(dir)) }
	lookAs := func(sessions string) {
		for i := range mostLooks {
			s.Name = fmt.Sprint(sessions, i)
			if _, err := s.Scan(false); !errors.Is(err, ErrFirstLook) {
				t.Fatal(err)
			}
		}
	}
	if lookAs("early"); count(s.fingerprintsDir()) != 1 {
		t.Errorf("kept %d lists of fingerprints for one file", count(s.fingerprintsDir()))
	}
	tree.Sh("commit; touch -t 202001010000 " + s.Dir + "/*/*")
	lookAs("late")
	if err := s.Tidy(); err != nil || count(s.looksDir()) != mostLooks || count(s.fingerprintsDir()) != 0 {
		t.Errorf("kept %d looks and %d lists: %v", count(s.looksDir()), count(s.fingerprintsDir()), err)
	}
}
