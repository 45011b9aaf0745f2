//go:build unix

package gitint

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// usersHooks runs a shell script in a new repository. In it, `script FILE LINE...` writes a program.
func usersHooks(t *testing.T, setup string) (*Repo, func(string) string) {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	t.Setenv("HOME", root)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	sh := func(script string) string {
		const helpers = `script() { f=$1; shift; mkdir -p "${f%/*}"; printf '%s\n' "$@" >"$f"; chmod 775 "$f"; }; h=.git/hooks; `
		cmd := exec.Command("sh", "-ec", helpers+script)
		cmd.Dir = root
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", script, err, out)
		}
		return string(out)
	}
	sh("git init -q --template=; " + setup)
	repo, err := Find(root)
	if err != nil {
		t.Fatal(err)
	}
	return repo, sh
}

const (
	runHooks  = `for s in pre-commit commit-msg post-merge; do [ ! -x $h/$s ] || echo input | $h/$s arg || echo "exit $?"; done`
	listFiles = `find . | sort | while read -r f; do ls -ld "$f" | cut -c1-10; echo "$f"; readlink "$f" || [ -d "$f" ] || cksum "$f"; done`
	byName    = `'#!/bin/sh' 'echo "${0##*/} $1 $(cat)"; exit 3'`
)

func TestAUsersHooksDoWhatTheyDidAndComeBackWhole(t *testing.T) {
	for name, setup := range map[string]string{
		"no folder":       `true`,
		"read-only":       `script $h/pre-commit ` + byName + `; chmod 550 $h/pre-commit`,
		"switched off":    `script $h/pre-commit ` + byName + `; chmod 640 $h/pre-commit`,
		"link to nothing": `mkdir $h; ln -s ../../gone $h/pre-commit`,
		"links to one script": `script bin/all ` + byName + `; mkdir $h
			for s in pre-commit commit-msg; do ln -s ../../bin/all $h/$s; done`,
		"links to pre-commit": `script $h/pre-commit ` + byName + `; ln -s pre-commit $h/commit-msg; ln -s pre-commit $h/post-merge`,
		"link to commit-msg":  `script $h/commit-msg ` + byName + `; ln -s commit-msg $h/pre-commit`,
		"hard links":          `script $h/pre-commit ` + byName + `; ln $h/pre-commit $h/commit-msg; ln $h/pre-commit $h/post-merge`,
		"no first line":       `script $h/pre-commit 'echo "${0##*/}"'`,
		"two languages":       `script $h/pre-commit '#!/bin/sh' 'exec tail -n +3 "$0"' 'the rest'`,
		"beside its link's end": `script bin/all '#!/bin/sh' 'cat "$(dirname "$(readlink -f "$0")")/x"'
			echo x >bin/x; mkdir $h; ln -s ../../bin/all $h/pre-commit`,
		"perl, with siblings": `script $h/pre-commit '#!/usr/bin/env perl' \
			'system($_) for glob("$0.d/* $0-*"); print $0 =~ s,.*/,,r, <STDIN>; exit 4'
			script $h/pre-commit.d/a ` + byName + `; script $h/pre-commit-b ` + byName,
	} {
		t.Run(name, func(t *testing.T) {
			repo, sh := usersHooks(t, setup)
			did, files := sh(runHooks), sh(listFiles)
			stages := []string{"pre-commit", "commit-msg"}
			for _, wantChange := range []bool{true, false} {
				for _, stage := range stages {
					if _, changed, err := repo.InstallHook(stage, "echo gate "+stage); err != nil || changed != wantChange {
						t.Fatalf("%s: changed is %v, with %v", stage, changed, err)
					}
				}
				does := sh(runHooks)
				theirs := strings.NewReplacer("gate pre-commit\n", "", "gate commit-msg\n", "").Replace(does)
				if theirs != did || strings.Count(does, "gate pre-commit") != 1 || strings.Count(does, "gate commit-msg") != 1 {
					t.Errorf("the hooks printed\n%s\nand now print\n%s", did, does)
				}
			}
			uninstallHooks(t, repo)
			if left := sh(listFiles); left != files {
				t.Errorf("there was\n%s\nand there is\n%s", files, left)
			}
		})
	}
}

func uninstallHooks(t *testing.T, repo *Repo) {
	_, _, first := repo.UninstallHook("pre-commit", false, false)
	_, _, second := repo.UninstallHook("commit-msg", false, false)
	if err := errors.Join(first, second, repo.RemoveHookFolders()); err != nil {
		t.Fatal(err)
	}
}

func TestAMovedHookFollowsItsSiblingsAndKeepsWhatItWrites(t *testing.T) {
	repo, sh := usersHooks(t, `script $h/pre-commit 'cat "$0"-* | tee "$0.log"'; echo old >$h/pre-commit-a`)
	if _, _, err := repo.InstallHook("pre-commit", ":"); err != nil {
		t.Fatal(err)
	}
	if got := sh(runHooks + `; rm $h/pre-commit-a; echo new >$h/pre-commit-b; ` + runHooks); got != "old\nnew\n" {
		t.Errorf("got %q", got)
	}
	uninstallHooks(t, repo)
	if got := sh(`cat $h/pre-commit.log; echo .git/hook*`); got != "new\n.git/hooks\n" {
		t.Errorf("got %q", got)
	}
}

func TestAHookThatWouldNotWorkElsewhereIsLeftAlone(t *testing.T) {
	for _, setup := range []string{
		`script bin/all '#!/bin/sh' 'find "$0.d" -type f'; mkdir $h; ln -s ../../bin/all $h/pre-commit`,
		`script $h/pre-commit ` + byName + `; ln -s "$(pwd -P)/$h/pre-commit" $h/post-merge`,
		`script team/pre-commit '#!/usr/bin/env perl'; ln -s ../team $h`,
	} {
		repo, sh := usersHooks(t, setup)
		files := sh(listFiles)
		if _, _, err := repo.InstallHook("pre-commit", ":"); !errors.Is(err, ErrHookLeftAlone) || sh(listFiles) != files {
			t.Errorf("%s: got %v", setup, err)
		}
	}
}

func TestAHookThatWasRenamedGetsItsNameBack(t *testing.T) {
	const installed = "#!/bin/sh\n# Written by `orunmila install`.\n# >>> orunmila >>>\n:\n# <<< orunmila <<<\n" +
		`exec "$0.before-orunmila" "$@"`
	repo, sh := usersHooks(t, `script $h/pre-commit.before-orunmila 'echo "${0##*/}"'
		script $h/pre-commit '`+installed+`'`)
	if _, _, err := repo.InstallHook("pre-commit", "echo gate"); err != nil || sh(runHooks) != "gate\npre-commit\n" {
		t.Errorf("got %q, %v", sh(runHooks), err)
	}
	uninstallHooks(t, repo)
	if got := sh("ls $h;" + runHooks); got != "pre-commit\npre-commit\n" {
		t.Errorf("got %q", got)
	}
}
