package journal

import (
	"bufio"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/internal/atomicfile"
)

// memory is the file in which the store keeps what it knows of one vault or inbox, with the lock on it.
type memory struct {
	path string
	lock *flock.Flock
}

// remember locks the memory for one purpose, such as "ingest", of one file or folder.
func remember(store capture.Store, purpose, target string) (memory, error) {
	const patience = 10 * time.Second
	target, err := filepath.Abs(target)
	if err != nil {
		return memory{}, err
	}
	if folder, err := filepath.EvalSymlinks(filepath.Dir(target)); err == nil {
		target = filepath.Join(folder, filepath.Base(target))
	}
	name := sha256.Sum256([]byte(target))
	m := memory{path: filepath.Join(store.Dir, "vaults", fmt.Sprintf("%x.%s", name[:12], purpose))}
	if err := os.MkdirAll(filepath.Dir(m.path), 0o700); err != nil {
		return m, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	m.lock = flock.New(m.path + ".lock")
	if _, err = m.lock.TryLockContext(ctx, 10*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("another orunmila %s is at work on %s", purpose, target)
	}
	return m, err
}

func (m memory) release() { _ = m.lock.Unlock() }

func (m memory) eachLine(visit func(string)) error {
	file, err := os.Open(m.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	for lines.Scan() {
		visit(lines.Text())
	}
	return lines.Err()
}

// rewrite keeps the old content unless write succeeds.
func (m memory) rewrite(write func(io.Writer) error) error {
	return atomicfile.Stream(m.path, 0o600, write)
}

func (m memory) save(data []byte) error {
	return m.rewrite(func(out io.Writer) error {
		_, err := out.Write(data)
		return err
	})
}
