package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestAFailedWriteLeavesOnlyTheOldContent(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes")
	if err := Write(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := Stream(path, 0o600, func(out io.Writer) error {
		_, _ = out.Write(make([]byte, 1<<16))
		return io.ErrShortWrite
	})
	content, _ := os.ReadFile(path)
	files, _ := os.ReadDir(filepath.Dir(path))
	if !errors.Is(err, io.ErrShortWrite) || string(content) != "old" || len(files) != 1 {
		t.Errorf("got %v, %d bytes and %v", err, len(content), files)
	}
}
