package hookfile

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestHooksRunOursFirstAndAreRestoredExactly(t *testing.T) {
	const restart = "if [ -z \"$again\" ]; then again=1 sh -e \"$0\" \"$@\"; exit; fi\n"
	for name, c := range map[string]struct {
		script string
		mode   os.FileMode
		want   string
	}{
		"shell":            {"#!/usr/bin/env bash\necho theirs\n", 0o755, "ours theirs"},
		"another language": {"#!/usr/bin/env perl\nprint 'theirs'", 0o755, "ours theirs"},
		"disabled":         {"#!/bin/sh\necho theirs\n", 0o644, "ours"},
		"husky 8":          {"#!/bin/sh\n. \"$(dirname \"$0\")/_/husky.sh\"\necho theirs\n", 0o755, "ours theirs"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "pre-commit")
			check := func(err error) {
				if t.Helper(); err != nil {
					t.Fatal(err)
				}
			}
			check(os.Mkdir(filepath.Join(filepath.Dir(path), "_"), 0o755))
			check(os.WriteFile(filepath.Join(filepath.Dir(path), "_", "husky.sh"), []byte(restart), 0o644))
			check(os.WriteFile(path, []byte(c.script), c.mode))
			for _, wantChange := range []bool{true, false} {
				changed, err := Add(path, "echo ours", filepath.Dir(path))
				if check(err); changed != wantChange {
					t.Errorf("changed is %v", changed)
				}
			}
			out, err := exec.Command("bash", path).Output()
			if check(err); strings.Join(strings.Fields(string(out)), " ") != c.want {
				t.Errorf("the hook printed %q, want %q", out, c.want)
			}
			_, err = Remove(path)
			check(err)
			if restored, _ := os.ReadFile(path); string(restored) != c.script || isRunnable(path) != (c.mode == 0o755) {
				t.Errorf("restored as %q", restored)
			}
		})
	}
}
