package capture

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
	"github.com/orunmila-dev/orunmila/capture/internal/statefile"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/secret"
)

// ownSession holds a person's own runs and acknowledgements.
const ownSession = "own"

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
	return ledger.Append(s.ownPath(repo), ledger.Header{ID: ownSession, Agent: ledger.Person, Root: repo.Root}, e)
}

func (s Store) ownPath(repo *gitint.Repo) string {
	return ledger.Path(s.treeDir(repo), ledger.Person, ownSession)
}

// Own returns the latest of what AddOwn recorded.
func (s Store) Own(repo *gitint.Repo) ([]event.Event, error) {
	events, _, err := ledger.Read(s.ownPath(repo), ledger.HookLookBack)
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
	line := fmt.Sprintf("%s %q %.2000q\n", time.Now().UTC().Format(time.RFC3339), source, secret.Hide(problem.Error()))
	return statefile.AppendToLog(s.ProblemLog(), line, largestLog)
}
