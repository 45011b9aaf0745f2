package main

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestReceipts(t *testing.T) { testscript.Run(t, integrationParams(t, "testdata/receipts")) }

func TestHookManagers(t *testing.T) { testscript.Run(t, integrationParams(t, "testdata/managers")) }

func TestShells(t *testing.T) { testscript.Run(t, integrationParams(t, "testdata/shells")) }

// integrationParams lets scripts build this module with the caller's Go caches, and no network.
func integrationParams(t *testing.T, dir string) testscript.Params {
	caches, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	paths := strings.Split(string(caches), "\n")
	params := scriptParams(dir)
	params.Cmds["needs"], params.Cmds["publish"] = needTools, publishSource
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Vars = append(env.Vars, "GOCACHE="+paths[0], "GOMODCACHE="+paths[1], "GOPROXY=off", "GOTOOLCHAIN=local", "CGO_ENABLED=0", "GOFLAGS=-trimpath")
		env.Setenv("PATH", env.Getenv("PATH")+string(os.PathListSeparator)+filepath.Join(paths[2], "bin"))
		env.Values[testingKey{}] = env.T()
		return setup(env)
	}
	return params
}

// needTools is `needs PROGRAM...`: it skips the script if one is missing, except in CI.
func needTools(ts *testscript.TestScript, _ bool, programs []string) {
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "" {
			ts.Fatalf("%s is not installed; .ci/install has its script", program)
		} else if err != nil {
			ts.Value(testingKey{}).(testscript.T).Skip(program + " is not installed")
		}
	}
}

type testingKey struct{}

// publishSource is `publish DIR`: it makes DIR a repository of this module as it is on disk, with the tag v0.0.0.
func publishSource(ts *testscript.TestScript, _ bool, args []string) {
	const root = "../.."
	list, err := exec.Command("git", "-C", root, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ":!*/testdata/*").Output()
	ts.Check(err)
	for name := range strings.SplitSeq(strings.TrimSuffix(string(list), "\x00"), "\x00") {
		content, err := os.ReadFile(filepath.Join(root, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		path := filepath.Join(ts.MkAbs(args[0]), name)
		ts.Check(errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)))
	}
	ts.Check(ts.Exec("sh", "-c", `cd "$0" && git init -q && git add -A && git commit -q -m Release && git tag v0.0.0`, ts.MkAbs(args[0])))
}
