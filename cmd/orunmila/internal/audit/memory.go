package audit

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/orunmila-dev/orunmila/capture"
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

func (m memory) save(data []byte) error {
	if err := os.WriteFile(m.path+".new", data, 0o600); err != nil {
		return err
	}
	return os.Rename(m.path+".new", m.path)
}
