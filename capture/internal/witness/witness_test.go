package witness

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
	"github.com/orunmila-dev/orunmila/capture/internal/treetest"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// witnessed plays steps through a session's Witness, and lists the changes that it found with whose they were.
// A step is "prompt", "stop", "start ID", "end ID", "write PATH", "other" or "other STEP" for a second session's,
// a git command by the agent, or a shell script, which can `pause` the scans.
func witnessed(t *testing.T, steps ...string) string {
	tree, dir := treetest.New(t, "echo 0 >a; mkdir .orunmila; echo .snap >.orunmila/ignore; commit"), filepath.Join(t.TempDir(), "tree")
	var found []string
	for _, step := range steps {
		w := Witness{Repo: tree.Repo, File: filepath.Join(dir, "agent.one.jsonl")}
		if theirs, isOthers := strings.CutPrefix(step, "other "); isOthers {
			step, w.File = theirs, filepath.Join(dir, "agent.two.jsonl")
		}
		verb, name, _ := strings.Cut(step, " ")
		e, isEvent := map[string]event.Event{
			"prompt": {Kind: event.Prompt}, "other": {Kind: event.Prompt}, "stop": {Kind: event.TurnEnd},
			"start": {Kind: event.Command, Text: "make", CallID: name, Status: event.Started},
			"end":   {Kind: event.Command, Text: "make", CallID: name, Status: event.OK},
			"write": {Kind: event.Write, Status: event.OK,
				Changes: []diff.File{diff.Compare(name, diff.Modified, []byte("0"), []byte("1"))}},
			"git": {Kind: event.Command, Text: step, CallID: "git", Status: event.OK},
		}[verb]
		if !isEvent || verb == "git" {
			tree.Sh("pause() { sleep 0.02; mkdir -p " + scansDir(dir) + "; touch " + scansDir(dir) + "/paused; }; " + step)
		}
		if !isEvent {
			continue
		} else if verb == "other" {
			w.File = filepath.Join(dir, "agent.two.jsonl")
		}
		events, err := w.Observe([]event.Event{e})
		if err != nil {
			t.Fatal(err)
		}
		if err := ledger.Append(w.File, ledger.Header{}, events...); err != nil {
			t.Fatal(err)
		}
		for _, e := range slices.DeleteFunc(events, func(e event.Event) bool { return e.Kind == event.Write || len(e.Changes) == 0 }) {
			whose := string(
				e.Kind,
			) + e.CallID + map[bool]string{true: " by a person"}[e.ByPerson] + map[bool]string{true: " overlapped"}[e.Overlapped]
			found = append(found, fmt.Sprintf("%s: %s", whose, treetest.Describe(e.Changes)))
		}
	}
	return strings.Join(found, " | ")
}

func TestScansSayWhoseEachChangeWas(t *testing.T) {
	const edit, edited, withheld = "echo 1 >a", ": modified a -0 +1", ": modified a opaque"
	for name, c := range map[string]struct {
		steps []string
		want  string
	}{
		"before recording began":     {[]string{edit, "prompt", "stop"}, ""},
		"a command's":                {[]string{"prompt", "start 1", edit, "end 1", "stop"}, "command1" + edited},
		"a person's, between turns":  {[]string{"prompt", "stop", edit, "prompt"}, "disk by a person" + withheld},
		"nobody's, between calls":    {[]string{"prompt", edit, "start 1", "end 1"}, "disk" + withheld},
		"an edit tool's, once":       {[]string{"prompt", edit, "write a", "start 1", "end 1", "stop"}, ""},
		"a command's after a tool's": {[]string{"prompt", edit, "write a", "start 1", "echo 2 >a", "end 1"}, "command1: modified a -1 +2"},
		"calls side by side":         {[]string{"prompt", "start 1", edit, "start 2", "end 1", "end 2"}, "command1" + edited},
		"a call that never ended":    {[]string{"prompt", "start 1", edit, "prompt"}, "disk" + withheld},
		"another session at work":    {[]string{"prompt", "other", "start 1", edit, "end 1"}, "command1 overlapped" + edited},
		"a person's revert": {[]string{"prompt", edit, "write a", "stop", "echo 0 >a", "prompt"},
			"disk by a person: modified a -1 +0"},
		"a line of the last session's": {
			[]string{"prompt", edit, "write a", "stop", "other", "other start 1", "echo 2 >a", "other end 1"},
			"command1: modified a -1 +2"},
		"what a stash brings": {[]string{edit, "prompt", "git stash -q", "git stash pop -q"},
			"commandgit" + withheld + " | commandgit" + withheld},
		"scans paused in a turn": {
			[]string{"prompt", "pause", "start 1", edit, "end 1", "sleep 0.02; echo 1 >b; sleep 0.02", "start 2", "echo 1 >c", "end 2",
				"stop"},
			"1" + edited + " | 2: added c +1 | disk: added b opaque"},
		"paused from the start": {[]string{"echo 1 >b", "pause", "prompt", "start 1", edit, "end 1", "stop"}, "1" + edited},
		"the ignore list": {[]string{"prompt", "start 1", "echo x >b.snap; echo x >.orunmila/c.snap", "end 1"},
			"command1: added .orunmila/c.snap +x"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := witnessed(t, c.steps...); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAScanThatFailsLeavesTheCallUnscanned(t *testing.T) {
	tree := treetest.New(t, "")
	w := Witness{Repo: tree.Repo, File: filepath.Join(t.TempDir(), "agent.one.jsonl")}
	call := event.Event{Kind: event.Command, Text: "make", CallID: "1", Status: event.Started}
	if _, err := w.Observe([]event.Event{call}); err != nil {
		t.Fatal(err)
	}
	tree.Sh("echo damaged >.git/index")
	call.Status = event.OK
	if events, err := w.Observe([]event.Event{call}); err == nil || len(events) != 1 || events[0].Scanned {
		t.Errorf("got %+v, %v", events, err)
	}
}
