package gitint

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Exclude has git ignore a pattern in this clone only.
func (r *Repo) Exclude(pattern string) error {
	path := filepath.Join(r.CommonDir, "info", "exclude")
	old, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if err != nil || slices.Contains(strings.Fields(string(old)), pattern) {
		return err
	}
	return os.WriteFile(path, fmt.Appendf(old, "\n%s\n", pattern), 0o644)
}

// Unexclude undoes Exclude. It knows its own line from the user's by the empty one above it.
func (r *Repo) Unexclude(pattern string) error {
	path, added := filepath.Join(r.CommonDir, "info", "exclude"), "\n"+pattern+"\n"
	old, _ := os.ReadFile(path)
	if string(old) == added {
		defer os.Remove(filepath.Dir(path))
		return os.Remove(path)
	}
	if before, after, found := strings.Cut("\n"+string(old), "\n"+added); found {
		return os.WriteFile(path, []byte(before + "\n" + after)[1:], 0o644)
	}
	return nil
}
