// Package treetest gives tests a real git work tree, cut off from the user's settings.
package treetest

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/diff"
)

// Tree is a work tree that is removed when its test ends.
type Tree struct {
	*gitint.Repo
	t testing.TB
}

// New makes a repository and runs a shell script in it. The script can call `commit` to commit everything.
func New(t testing.TB, script string) Tree {
	t.Helper()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") || name == "XDG_CONFIG_HOME" {
			t.Setenv(name, "")
			_ = os.Unsetenv(name)
		}
	}
	t.Setenv("HOME", t.TempDir())
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	tree := Tree{&gitint.Repo{Root: t.TempDir()}, t}
	tree.Sh("git init -q -b main; git config user.name Dev; git config user.email dev@example.com\n" + script)
	var err error
	if tree.Repo, err = gitint.Find(tree.Root); err != nil {
		t.Fatal(err)
	}
	return tree
}

// Sh runs a shell script at the root, and fails the test if any of its commands fails.
func (tree Tree) Sh(script string) {
	tree.t.Helper()
	cmd := exec.Command("sh", "-ec", "commit() { git add -A; git commit -q -m Work; }\n"+script)
	cmd.Dir = tree.Root
	if out, err := cmd.CombinedOutput(); err != nil {
		tree.t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// Describe puts changes on one line, such as "modified a.txt -old +new; added logo.png opaque".
func Describe(changes []diff.File) string {
	var parts []string
	for _, change := range changes {
		part := fmt.Sprint(change.Op, " ", change.Path)
		if change.Opaque {
			part += " opaque"
		}
		for _, line := range change.Removed() {
			part += " -" + line
		}
		for _, line := range change.Added() {
			part += " +" + line
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}
