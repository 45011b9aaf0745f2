package scan

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/pathlist"
)

const ignoreList = ".orunmila/ignore"

func readIgnoreList(path string) (pathlist.List, error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err == nil && !info.Mode().IsRegular() { // to open a pipe would hang the hook
		return nil, errors.New("not a regular file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return pathlist.Read(file)
}

// IgnoredIn returns what scans leave out: the work tree's ignore list, and the ledger's
// folder if it lies inside. Our own settings are always watched.
func IgnoredIn(root, ledgerDir string) (func(path string) bool, error) {
	list, err := readIgnoreList(filepath.Join(root, ignoreList))
	if err != nil {
		err = fmt.Errorf("%s: %w", ignoreList, err)
	}
	if resolved, err := filepath.EvalSymlinks(ledgerDir); err == nil {
		ledgerDir = resolved
	}
	own := event.Relative(ledgerDir, "", root) + "/"
	return func(path string) bool {
		return strings.HasPrefix(path, own) || list.Match(path) && !strings.HasPrefix(path, ".orunmila/")
	}, err
}
