package gitcall

import (
	"os"
	"slices"
	"testing"
)

func TestAProcessIsDescribed(t *testing.T) {
	for needs, describe := range map[string]func(int) (int, []string){"/proc/self": processFromProc, "/bin/ps": processFromPS} {
		t.Run(needs, func(t *testing.T) {
			if _, err := os.Stat(needs); err != nil {
				t.Skip(err)
			}
			if parent, args := describe(os.Getpid()); parent != os.Getppid() || !slices.Contains(args, os.Args[len(os.Args)-1]) {
				t.Errorf("got %d %q, want %d %q", parent, args, os.Getppid(), os.Args)
			}
		})
	}
}
