package gitint_test

import (
	"testing"

	"github.com/orunmila-dev/orunmila/gitint"
)

const (
	editedA = "modified a [one] [two]"
	// diverged leaves main and side with different contents of a, and a file that only side has.
	diverged = "start; git checkout -q -b side; echo theirs >a; echo side >c; save; git checkout -q main; echo ours >a; save; "
	resolve  = " || true; printf 'ours\nblend\n' >a; git add a; gate; git commit -q -m Resolve"
	// oddNames makes files whose names trip up quoting, options and patterns.
	oddNames = `start; for name in '*' -rf ':(top)x' 'a b' "$(printf 'new\nline')" 'quo"te\' "$(printf 'tab\t.')" 'ọ̀rúnmìlà/文.txt'; do
		mkdir -p -- "$(dirname -- "$name")"; echo x >"./$name"; done; `
	oddNamesAdded = "added * [] [x]\nadded -rf [] [x]\nadded :(top)x [] [x]\nadded a b [] [x]\nadded new\nline [] [x]\n" +
		"added quo\"te\\ [] [x]\nadded tab\t. [] [x]\nadded ọ̀rúnmìlà/文.txt [] [x]"
)

func TestAHookSeesWhatIsBeingCommitted(t *testing.T) {
	eachScenario(t, map[string]scenario{
		"staged only": {"start; gate; echo two >a; git add a; echo three >a; echo two >b; git commit -qm m", editedA},
		"commit -a":   {"start; gate; echo two >a; echo new >untracked; git commit -qam m", editedA},
		"commit PATH": {"start; gate; echo two >a; echo two >b; git add b; git commit -qm m a", editedA},
		"commit -i PATH": {
			"start; gate; echo two >a; echo two >b; git add b; git commit -qm m -i a",
			editedA + "\nmodified b [one] [two]",
		},
		"from a folder": {"start; gate; mkdir sub; echo two >a; cd sub; git commit -qm m ../a", editedA},
		"amend":         {"start; echo two >b; save; gate; echo two >a; git commit -qa --amend -m m", editedA},
		"add -p": {
			"start; seq 20 >n; save; gate; (echo top; seq 20; echo end) >n; printf 'n\ny\n' | git add -p; git commit -qm m",
			"modified n [] [end]",
		},
		"add -N":         {"start; gate; echo two >a; git add a; echo x >later; git add -N later; git commit -qm m", editedA},
		"a first commit": {"git init -q; gate; echo one >a; save", "added a [] [one]"},
		"a rename": {
			"start; seq 20 >n; save; gate; git mv n m; echo 21 >>m; git rm -q b; save",
			"deleted b [one] []\nrenamed n>m [] [21]",
		},
		"a binary file":     {`start; gate; printf 'PNG\000' >logo; save`, "added logo opaque"},
		"a huge file":       {"start; gate; yes | head -c 5000000 >big; save", "added big opaque"},
		"a symbolic link":   {"start; gate; rm a; ln -s b a; save", "modified a [one] [b]"},
		"line endings":      {`start; gate; printf '\357\273\277one\r\n' >a; save`, "modified a [] []"},
		"odd names":         {oddNames + "gate; save", oddNamesAdded},
		"a file named HEAD": {"start; gate; echo x >HEAD; save", "added HEAD [] [x]"},
		"diff settings": {
			"start; gate; git config diff.external false; echo '* -diff' >.git/info/attributes; echo two >a; save",
			editedA,
		},

		"a merge":            {diverged + "git merge side" + resolve, "modified a [] [blend]"},
		"a cherry-pick":      {diverged + "git cherry-pick side" + resolve, "modified a [] [blend]"},
		"a rebase":           {diverged + "git checkout -q side; git rebase main" + resolve, "modified a [] [blend]"},
		"a revert":           {"start; echo two >a; save; echo ours >a; save; git revert HEAD^" + resolve, "modified a [] [blend]"},
		"a merge, their way": {diverged + "git merge side || true; echo theirs >a; gate; save", ""},

		"a linked worktree": {
			"start; gate; echo two >b; git add b; git worktree add -q ../linked; cd ../linked; echo two >a; git commit -qam m",
			editedA,
		},
		"a new submodule": {
			"start; cd ..; git init -q outer; cd outer; gate; git submodule -q add ../repo lib; git commit -qm m lib",
			"added lib opaque",
		},
		"inside a submodule": {
			"start; cd ..; git init -q outer; cd outer; git submodule -q add ../repo lib; cd lib; gate; echo two >a; git commit -qam m",
			editedA,
		},
	}, func(_ *gitint.Repo, seen string) string { return seen })
}

func TestEveryLayoutOfARepositoryGivesTheSameChange(t *testing.T) {
	const history = "start; mkdir far; echo far >far/away; save; echo more >b; save; git config uploadpack.allowFilter true; cd ..; "
	scenarios := map[string]scenario{}
	for name, layout := range map[string]string{
		"SHA-256":            "start --object-format=sha256",
		"packed":             "start; git gc -q",
		"maintenance packs":  "start; git maintenance run --task=loose-objects; git prune-packed",
		"a split index":      "start; git update-index --split-index --index-version 4",
		"a separate git dir": "start --separate-git-dir=store",
		"shared objects":     history + "git clone -q --shared repo copy; cd copy",
		"a shallow clone":    history + `git clone -q --depth 1 "file://$PWD/repo" copy; cd copy`,
		"a partial clone":    history + `git clone -q --filter=blob:none "file://$PWD/repo" copy; rm -rf repo; cd copy`,
		"a sparse checkout":  history + "cd repo; git sparse-checkout set --cone --sparse-index near",
		"moved":              "start; cd ..; mv repo 'new place'; cd 'new place'",
		"through a link":     "start; mkdir sub; cd ..; ln -s repo/sub link; cd link; up=$(git rev-parse --show-toplevel)/",
	} {
		scenarios[name] = scenario{layout + `; echo two >"${up}a"; git add "${up}a"`, editedA + "\n" + editedA}
	}
	eachScenario(t, scenarios, func(repo *gitint.Repo, _ string) string {
		return summary(repo.Staged()) + "\n" + summary(repo.WorkTree())
	})
}

func TestWorkTree(t *testing.T) {
	eachScenario(t, map[string]scenario{
		"clean": {"start; touch a; echo x >out; echo out >.git/info/exclude", ""},
		"edited, deleted and new": {
			"start; echo two >a; rm b; mkdir d; echo x >d/c",
			editedA + "\ndeleted b [one] []\nadded d/c [] [x]",
		},
		"before the first commit": {"git init -q; echo x >a; git add a; echo y >b", "added a [] [x]\nadded b [] [y]"},
		"staged, then removed":    {"start; echo x >c; git add c; rm c", ""},
		"odd names":               {oddNames + ":", oddNamesAdded},
		"a nested repository":     {"start; git init -q inner; echo x >inner/c", ""},
		"a staged submodule": {
			"start; cd ..; git init -q outer; cd outer; git submodule -q add ../repo lib; git rm -qf .gitmodules",
			"",
		},
		"a link is not followed": {
			"start; echo secret >../outside; ln -s ../outside link; ln -s loop loop",
			"added link [] [../outside]\nadded loop [] [loop]",
		},
		"nor is a linked folder": {
			"start; mkdir d; echo x >d/c; save; mv d ../outside; echo secret >../outside/c; ln -s ../outside d",
			"deleted d/c [x] []\nadded d [] [../outside]",
		},
		"a pipe is not opened":        {"start; rm a; mkfifo a pipe", "deleted a [one] []"},
		"a file became a folder":      {"start; rm a; mkdir a; echo x >a/c", "deleted a [one] []\nadded a/c [] [x]"},
		"a folder became a file":      {"start; mkdir d; echo x >d/c; save; rm -r d; echo y >d", "deleted d/c [x] []\nadded d [] [y]"},
		"a huge file is not read":     {"start; echo text >big; dd of=big bs=1 seek=200G count=0 2>/dev/null", "added big opaque"},
		"a file of very many lines":   {"start; seq 0 599999 >n; save; seq 600000 1099999 | tr 0-9 a-j >n", "modified n opaque"},
		"an unresolved conflict":      {diverged + "git merge side || true; git rm -qf c; echo blend >a", "modified a [ours] [blend]"},
		"removed from the index only": {"start; git rm -q --cached a; echo two >a", editedA},
	}, func(repo *gitint.Repo, _ string) string { return summary(repo.WorkTree()) })
}
