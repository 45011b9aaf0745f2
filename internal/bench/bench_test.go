//go:build unix

package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// TestEveryRowIsMeasured runs the benchmark on tiny inputs. It reads no figure: each job checks that its work was done.
func TestEveryRowIsMeasured(t *testing.T) {
	if _, err := exec.LookPath("jq"); err != nil && os.Getenv("CI") == "" {
		t.Skip("jq is not installed")
	}
	out, err := exec.Command("go", "run", ".", "-shrink", "100").CombinedOutput()
	const rows = 20
	if got := strings.Count(string(out), "| yes |") + strings.Count(string(out), "| no |"); err != nil || got != rows {
		t.Errorf("got %d rows, %v:\n%s", got, err, out)
	}
}
