package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"orunmila": main}) }

func TestScripts(t *testing.T) { testscript.Run(t, scriptParams("testdata/script")) }

// scriptParams gives each script a home of its own, and none of the caller's environment but PATH.
func scriptParams(dir string) testscript.Params {
	return testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"agent": playAgent, "repo": makeRepo, "grab": grab, "status": wantStatus},
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Setenv("HOME", home)
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			env.Setenv("SESSION", "s1")
			if err := os.MkdirAll(home, 0o700); err != nil {
				return err
			}
			return os.WriteFile(filepath.Join(home, ".gitconfig"), []byte("[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n"), 0o600)
		},
	}
}
