package capture

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/sentinel"
	"github.com/orunmila-dev/orunmila/capture/internal/treetest"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// whileWatching runs work under the sentinel, and returns what that adds to a turn of the same time.
func whileWatching(t *testing.T, store Store, tree treetest.Tree, how DiskWatch, work func()) event.Session {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	prompt := event.Event{Kind: event.Prompt, Time: time.Now().Add(-time.Second)}
	how.Tell = func(string) { work(); stop() }
	if err := store.WatchDisk(ctx, tree.Repo, how); err != nil {
		t.Fatal(err)
	}
	return sentinel.Join(event.Session{Events: []event.Event{prompt, {Kind: event.Message, Time: time.Now()}}}, store.treeDir(tree.Repo))
}

func TestTheSentinelsChangesJoinASession(t *testing.T) {
	const want = "added a opaque"
	for _, how := range []DiskWatch{{}, {Poll: true}} {
		tree := treetest.New(t, "mkdir .orunmila; echo notes/ >.orunmila/ignore; commit")
		store := Store{Dir: filepath.Join(tree.Root, "home")} // as in a repository of dotfiles
		session := whileWatching(t, store, tree, how, func() { tree.Sh("echo 1 >a; mkdir notes; echo 1 >notes/b") })
		if len(session.Events) != 3 || session.Events[1].Kind != event.Disk || !slices.Contains(session.Sources, "sentinel") {
			t.Fatalf("got %+v", session)
		}
		if got := treetest.Describe(session.Events[1].Changes); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if refs, err := store.Sessions(tree.Repo); len(refs) > 0 || err != nil {
			t.Errorf("the sentinel's record is listed as a session: %v, %v", refs, err)
		}
	}
}

func TestOneSentinelRunsPerWorkTree(t *testing.T) {
	tree, store := treetest.New(t, ""), Store{Dir: t.TempDir()}
	for range 2 {
		var second error
		whileWatching(t, store, tree, DiskWatch{}, func() { second = store.WatchDisk(t.Context(), tree.Repo, DiskWatch{}) })
		if second == nil || !strings.Contains(second.Error(), "already being watched") {
			t.Errorf("a second sentinel ended with %v", second)
		}
	}
}
