package capture

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/secret"
)

// These name the session that holds a person's own runs and acknowledgements.
const (
	personAgent = "person"
	ownSession  = "own"
)

// Store is the folder that holds the ledger.
type Store struct{ Dir string }

// DefaultStore returns $ORUNMILA_HOME, or else ~/.orunmila. It creates nothing.
func DefaultStore() (Store, error) {
	if dir := os.Getenv("ORUNMILA_HOME"); dir != "" {
		dir, err := filepath.Abs(dir)
		return Store{Dir: dir}, err
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return Store{}, fmt.Errorf("no place for the ledger: %w; set ORUNMILA_HOME", err)
	}
	return Store{Dir: filepath.Join(home, ".orunmila")}, nil
}

func (s Store) ledgerDir() string { return filepath.Join(s.Dir, "ledger") }

// treeDir is the folder of one work tree's sessions.
func (s Store) treeDir(repo *gitint.Repo) string {
	root := repo.Origin()
	name := filepath.Base(root)
	return filepath.Join(s.ledgerDir(), name[:min(len(name), 64)]+"-"+event.HashOf([]byte(root))[:12])
}

// AddOwn records something that a person did in the work tree: a command that they ran, or an acknowledgement.
func (s Store) AddOwn(repo *gitint.Repo, e event.Event) error {
	e.ByPerson = true
	if e.Time.IsZero() {
		e.Time = time.Now()
	}
	e.Time = e.Time.UTC()
	e.Relativize(repo.Root)
	return ledger.Append(s.ownPath(repo), ledger.Header{ID: ownSession, Agent: personAgent, Root: repo.Root}, e)
}

func (s Store) ownPath(repo *gitint.Repo) string {
	return ledger.Path(s.treeDir(repo), personAgent, ownSession)
}

// Own returns the latest of what AddOwn recorded.
func (s Store) Own(repo *gitint.Repo) ([]event.Event, error) {
	events, _, err := ledger.Read(s.ownPath(repo), hookLookBack)
	if os.IsNotExist(err) {
		return nil, nil
	}
	return events, err
}

// ProblemLog is the file where hooks note what went wrong, since they may not print it.
func (s Store) ProblemLog() string { return filepath.Join(s.Dir, "errors.log") }

// LogProblem adds a line to the problem log. A log that has grown large is set aside first.
func (s Store) LogProblem(source string, problem error) error {
	const largestLog = 1 << 20
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return err
	}
	if info, err := os.Stat(s.ProblemLog()); err == nil && info.Size() > largestLog {
		_ = os.Rename(s.ProblemLog(), s.ProblemLog()+".1")
	}
	file, err := os.OpenFile(s.ProblemLog(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = fmt.Fprintf(file, "%s %q %.2000q\n", time.Now().UTC().Format(time.RFC3339), source, secret.Hide(problem.Error()))
	return err
}
