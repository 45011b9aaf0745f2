package sentinel

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/treetest"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
)

const (
	patience = 3 * time.Minute
	never    = time.Hour
)

// running is a sentinel at work. It waits in Record until the test takes the changes.
type running struct {
	t     *testing.T
	told  []string
	looks atomic.Int64
	// looked is signalled at each look.
	looked  chan struct{}
	records chan []event.Event
	ended   chan error
	stop    context.CancelFunc
}

// start leaves out paths that hold "scratch/". Unless told otherwise it never polls, so a test passes only by notices.
func start(t *testing.T, tree treetest.Tree, s Sentinel) *running {
	ctx, stop := context.WithCancel(context.Background())
	r := &running{t: t, looked: make(chan struct{}, 1), records: make(chan []event.Event), ended: make(chan error, 1), stop: stop}
	lines := make(chan string, 16)
	s.Repo, s.Dir = tree.Repo, filepath.Join(t.TempDir(), "state")
	s.Quiet, s.Poll, s.MostWatches = cmp.Or(s.Quiet, 20*time.Millisecond), cmp.Or(s.Poll, never), cmp.Or(s.MostWatches, 1000)
	s.Tell = func(line string) { lines <- line }
	s.Record = func(events []event.Event) error { r.records <- events; return nil }
	s.Ignored = func() (func(string) bool, error) {
		r.looks.Add(1)
		select {
		case r.looked <- struct{}{}:
		default:
		}
		return func(path string) bool { return strings.Contains(path, "scratch/") }, nil
	}
	go func() { r.ended <- s.Run(ctx); close(r.records) }()
	t.Cleanup(func() { r.finish() })
	for !slices.Contains(r.told, "Watching "+tree.Root) {
		select {
		case line := <-lines:
			r.told = append(r.told, line)
		case err := <-r.ended:
			t.Fatal(err)
		}
	}
	return r
}

func changesOf(events []event.Event) (changes []diff.File) {
	for _, e := range events {
		changes = append(changes, e.Changes...)
	}
	slices.SortStableFunc(changes, func(a, b diff.File) int { return strings.Compare(a.Path, b.Path) })
	return changes
}

// finish stops the sentinel, and describes what it reported on the way out.
func (r *running) finish() string {
	r.stop()
	var events []event.Event
	for more := range r.records {
		events = append(events, more...)
	}
	return treetest.Describe(changesOf(events))
}

func (r *running) awaitLooks(n int64) {
	r.t.Helper()
	for giveUp := time.After(patience); r.looks.Load() < n; {
		select {
		case <-r.looked:
		case <-giveUp:
			r.t.Fatalf("looked %d times, want %d", r.looks.Load(), n)
		}
	}
}

// await replays the reported changes of one-line files until they give the wanted contents.
func (r *running) await(want map[string]string) {
	r.t.Helper()
	state := map[string]string{}
	want = maps.Clone(want)
	for path, line := range want {
		want[path] = event.HashOf([]byte(line + "\n"))[:12]
	}
	for giveUp := time.After(patience); !maps.Equal(state, want); {
		select {
		case events := <-r.records:
			for _, change := range changesOf(events) {
				if state[change.Path] != "" && change.From != state[change.Path] {
					r.t.Fatalf("%s: a change from %q follows one to %q", change.Path, change.From, state[change.Path])
				}
				if state[change.Path] = change.To; change.Op == diff.Deleted {
					delete(state, change.Path)
				}
			}
		case err := <-r.ended:
			r.t.Fatalf("the sentinel ended with %v", err)
		case <-giveUp:
			r.t.Fatalf("after %d files, the changes give %.300s", len(state), fmt.Sprint(state))
		}
	}
}

func TestJudgesByContentOnceTheTreeIsQuiet(t *testing.T) {
	for name, c := range map[string]struct{ script, want string }{
		"an edit":                           {"echo two >a", "modified a opaque"},
		"a save by rename":                  {"echo two >.a.tmp; mv .a.tmp a", "modified a opaque"},
		"a save with no change":             {"echo one >a; touch b", ""},
		"a stash and its return":            {"git stash -q; git stash pop -q", ""},
		"a checkout":                        {"git checkout -q other", ""},
		"a commit, then checkout":           {"commit; git checkout -q other", ""},
		"a fast-forward":                    {"git merge -q other", ""},
		"an edit that is committed at once": {"echo two >a; commit", "modified a opaque"},
		"a deletion":                        {"rm a", "deleted a opaque"},
		"ignored files":                     {"mkdir out scratch; echo x >out/x; echo x >scratch/x", ""},
	} {
		t.Run(name, func(t *testing.T) {
			tree := treetest.New(t, `echo out/ >.gitignore; echo one >a; echo one >b; commit
				git checkout -q -b other; echo other >a; commit; git checkout -q main; echo pending >b`)
			r := start(t, tree, Sentinel{Quiet: never})
			tree.Sh(c.script)
			if got := r.finish(); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			if err := <-r.ended; err != nil {
				t.Error(err)
			}
		})
	}
}

func TestFollowsFoldersThatAppearMoveOrStopBeingIgnored(t *testing.T) {
	tree := treetest.New(t, "echo out/ >.gitignore; mkdir out; commit")
	r := start(t, tree, Sentinel{})
	for _, step := range []struct {
		script string
		want   map[string]string
	}{
		{"mkdir -p new/deep; echo 1 >new/deep/a", map[string]string{"new/deep/a": "1"}},
		{"echo 2 >new/deep/a", map[string]string{"new/deep/a": "2"}},
		{"mv new moved", map[string]string{"moved/deep/a": "2"}},
		{"mkdir moved/deep/er; echo 3 >moved/deep/er/b", map[string]string{"moved/deep/er/b": "3"}},
		{"echo 4 >moved/deep/er/b", map[string]string{"moved/deep/er/b": "4"}},
		{"echo other/ >.gitignore", map[string]string{".gitignore": "other/"}},
		{"echo 5 >out/c", map[string]string{"out/c": "5"}},
	} {
		tree.Sh(step.script)
		r.await(step.want)
	}
}

func TestMissesNoFinalStateInABurst(t *testing.T) {
	const files, folders = 20_000, 50
	tree := treetest.New(t, fmt.Sprintf("mkdir $(seq 0 %d)", folders-2))
	contents := t.TempDir() // links to these are much quicker to make than files
	tree.Sh(fmt.Sprintf(`cd %q; for text in $(seq 0 99) again last; do echo $text >$text; done`, contents))
	r := start(t, tree, Sentinel{})
	want := map[string]string{}
	write := func(name, text string) {
		want[name] = text
		path := filepath.Join(tree.Root, name)
		link := filepath.Join(contents, "link") // renamed into place, so that no look can find the file gone for a moment
		err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.Link(filepath.Join(contents, text), link), os.Rename(link, path))
		if err != nil {
			t.Fatal(err)
		}
	}
	// Nobody takes this change, so the sentinel reads no notices during the burst, and the system's queue overflows.
	write("first", "1")
	r.awaitLooks(2)
	for i := range files {
		write(fmt.Sprintf("%d/%d", i*folders/files, i), fmt.Sprint(i%100))
	}
	r.await(want)

	clear(want)
	for i := 0; i < files; i += 7 {
		write(fmt.Sprintf("%d/%d", i*folders/files, i), "again")
	}
	r.await(want)
	write("49/last", "last") // the notice of this folder was lost
	r.await(map[string]string{"49/last": "last"})
}

func TestSleepsWhileOnlyIgnoredFilesChange(t *testing.T) {
	tree := treetest.New(t, "printf 'out/\n*.log\n' >.gitignore; mkdir out scratch; touch app.log; commit; git init -q nested")
	r := start(t, tree, Sentinel{Quiet: time.Millisecond})
	tree.Sh("echo x >out/x; echo x >scratch/x; echo x >>app.log; echo x >nested/x; cat .gitignore; git status; git tag v1")
	tree.Sh("mv out/x seen") // notices come in order, so once this is reported the others have been read
	r.await(map[string]string{"seen": "x"})
	if looks := r.looks.Load(); looks != 2 {
		t.Errorf("looked %d times, want only the first look and the last", looks)
	}
}

func TestPollsWhenWatchesRunOut(t *testing.T) {
	tree := treetest.New(t, "mkdir a b c")
	r := start(t, tree, Sentinel{MostWatches: 2, Poll: 10 * time.Millisecond})
	if want := "Polling, since the folders cannot be watched: that takes more than 2 watches"; r.told[0] != want {
		t.Errorf("told %q, want %q", r.told, want)
	}
	tree.Sh("echo 1 >c/file")
	r.await(map[string]string{"c/file": "1"})
}

func TestFilesCountWhereEachTakesAWatch(t *testing.T) {
	tree := treetest.New(t, "touch a b c")
	for _, watchesFiles := range []bool{false, true} {
		r := start(t, tree, Sentinel{MostWatches: 2, WatchesFiles: watchesFiles})
		if polls := strings.HasPrefix(r.told[0], "Polling"); polls != watchesFiles {
			t.Errorf("with WatchesFiles %v, told %q", watchesFiles, r.told)
		}
	}
}

func TestAFailedLookLosesNothing(t *testing.T) {
	tree := treetest.New(t, "echo 0 >a; commit")
	r := start(t, tree, Sentinel{Poll: 10 * time.Millisecond})
	tree.Sh("mv .git/index .git/saved; echo damaged >.git/index; echo 1 >a")
	r.awaitLooks(r.looks.Load() + 2)
	tree.Sh("mv .git/saved .git/index")
	r.await(map[string]string{"a": "1"})
}

func TestEndsWhenTheWorkTreeIsMovedAway(t *testing.T) {
	tree := treetest.New(t, "")
	r := start(t, tree, Sentinel{})
	if err := os.Rename(tree.Root, filepath.Join(t.TempDir(), "elsewhere")); err != nil {
		t.Fatal(err)
	}
	if err := <-r.ended; err == nil || !strings.Contains(err.Error(), "moved or removed") {
		t.Errorf("ended with %v", err)
	}
}

func TestAChangeIsDatedByWhenItWasMade(t *testing.T) {
	tree := treetest.New(t, "")
	r := start(t, tree, Sentinel{Quiet: never})
	tree.Sh("echo 1 >a")
	written := time.Now()
	r.stop()
	if events := <-r.records; len(events) != 1 || events[0].Time.After(written) {
		t.Errorf("a file written before %v gave %+v", written, events)
	}
}
