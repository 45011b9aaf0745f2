package gitint_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orunmila-dev/orunmila/gitint"
)

func TestRange(t *testing.T) {
	const (
		branched = "start; git checkout -q -b side; echo two >a; save Edit; git checkout -q main; echo later >b; save; " +
			"git checkout -q side; "
		cloned = branched + `git config uploadpack.allowFilter true; cd ..; ` +
			`clone() { git clone -q --no-single-branch "$@" "file://$PWD/repo" copy; cd copy; git branch main origin/main; }; `
	)
	eachScenario(t, map[string]scenario{
		"what main gained is left out": {branched + ":", "Edit\n" + editedA},
		"main merged in":               {branched + "git merge -q -m Update main", "Edit\nUpdate (merge)\n" + editedA},
		"a partial clone":              {cloned + "clone --filter=blob:none", "Edit\n" + editedA},
		"a clone that is too shallow": {
			cloned + "clone --depth 1",
			`error: range "main..": its ends share no history here (in a shallow clone, fetch more of it)`,
		},
		"an unknown end": {"start; git branch -m trunk", `error: range "main..": "main" is not a commit in this repository`},
	}, func(repo *gitint.Repo, _ string) (text string) {
		commits, err := repo.Range("main..")
		for _, commit := range commits.Commits {
			if text += strings.TrimSpace(commit.Message); commit.Merge {
				text += " (merge)"
			}
			text += "\n"
		}
		return text + summary(commits.Files, err)
	})
}

func TestARangeIsNeverTakenForAnOption(t *testing.T) {
	repo, _ := play(t, "start")
	for _, spec := range []string{"--all..HEAD", "HEAD..--output=x", "HEAD"} {
		if _, err := repo.Range(spec); err == nil {
			t.Errorf("%s was accepted", spec)
		}
	}
}

func TestBetweenStartsFromNothingAtAFirstCommit(t *testing.T) {
	const both = "added a [] [one]\nadded b [] [one]"
	eachScenario(t, map[string]scenario{"SHA-1": {"start", both}, "SHA-256": {"start --object-format=sha256", both}},
		func(repo *gitint.Repo, _ string) string { return summary(repo.Between("HEAD^", "HEAD")) })
}

func TestFileAt(t *testing.T) {
	repo, _ := play(t, "start; echo two >a")
	if content, err := repo.FileAt("HEAD", "a"); string(content) != "one\n" || err != nil {
		t.Errorf("got %q, %v", content, err)
	}
	if _, err := repo.FileAt("HEAD", "absent"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestPatches(t *testing.T) {
	repo, _ := play(t, `at() { export GIT_COMMITTER_DATE="170000$1 +0000"; }
		at 1000; start; git config diff.noprefix true; at 2000; echo two >a; echo x >'*'; save; at 3000; echo three >a; echo y >b; save`)
	patches, err := repo.Patches([]string{"HEAD"}, []string{"a", "*", "/outside", "a"}, time.Unix(1700001500, 0))
	var got []string
	for _, patch := range patches {
		for _, file := range patch.Files {
			got = append(got, fmt.Sprint(patch.Time.Unix()-1700000000, file.Path, file.Added()))
		}
	}
	if want := []string{"3000a[three]", "2000*[x]", "2000a[two]"}; !slices.Equal(got, want) || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if patches, err := repo.Patches([]string{"unborn"}, []string{"a"}, time.Time{}); len(patches) > 0 || err != nil {
		t.Errorf("before the first commit: got %v, %v", patches, err)
	}
}

func TestIgnoredNamesOnlyWhatARuleMatches(t *testing.T) {
	repo, _ := play(t, "start; printf 'out/\n*.log\n' >.gitignore; mkdir -p out/deep logs; touch out/deep/x logs/app.log")
	if got, err := repo.Ignored(t.Context()); !slices.Equal(got, []string{"logs/app.log", "out/"}) || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestARecordFollowsAMoveButNotACopy(t *testing.T) {
	repo, _ := play(t, "start")
	if err := repo.SaveOrigin(); err != nil {
		t.Fatal(err)
	}
	other := repo.Root + "-other"
	if err := os.CopyFS(other, os.DirFS(repo.Root)); err != nil {
		t.Fatal(err)
	}
	second, err := gitint.Find(other)
	if err != nil || second.Origin() != other {
		t.Fatalf("the copy is %+v, %v", second, err)
	}
	if err := os.RemoveAll(repo.Root); err != nil || second.Origin() != repo.Root {
		t.Errorf("after the move its origin is %s, %v", second.Origin(), err)
	}
}

func TestFindOutsideARepository(t *testing.T) {
	if _, err := gitint.Find(t.TempDir()); !errors.Is(err, gitint.ErrNoRepository) {
		t.Errorf("got %v", err)
	}
}
