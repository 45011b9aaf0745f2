package capture

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/capture/internal/event"
	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
	"github.com/orunmila-dev/orunmila/gitint"
)

const (
	maxPayload = 64 << 20
	// hookLookBack is how many bytes of ledger lines a hook reads: about 500 calls.
	hookLookBack = 256 << 10
)

// Stop is the end of a turn, at which a hook may answer the agent.
type Stop struct {
	Repo *gitint.Repo
	// Session holds only the latest events.
	Session Session
	// SentBack means that a hook has already sent the agent back in this turn.
	SentBack bool

	reply func(text string, sendBack bool) []byte
}

// Reply returns what the hook must print to show the user a line, or to send the agent back with it.
// It returns nothing if the agent can do neither.
func (s *Stop) Reply(text string, sendBack bool) []byte {
	if s.reply == nil {
		return nil
	}
	return s.reply(text, sendBack)
}

// Hook records one hook payload. It returns a Stop if the payload ended a turn. Work outside any repository is not recorded.
func (s Store) Hook(agent, eventName string, payload io.Reader) (*Stop, error) {
	a, err := adapterFor(agent)
	if err != nil {
		return nil, err
	}
	if a.Hook == nil {
		return nil, fmt.Errorf("%s has no hooks", agent)
	}
	data, err := io.ReadAll(io.LimitReader(adapter.Text(payload), maxPayload+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxPayload {
		_, _ = io.Copy(io.Discard, payload) // the agent must not meet a closed pipe
		return nil, fmt.Errorf("the payload is over %d MiB", maxPayload>>20)
	}
	delivery, err := a.Hook(data, eventName)
	if err != nil || delivery.Session == "" {
		return nil, err
	}
	var stop *Stop
	for _, repo := range workTreesOf(delivery) {
		path := ledger.Path(s.treeDir(repo), a.ID, delivery.Session)
		header := ledger.Header{ID: delivery.Session, Agent: a.ID, Root: repo.Root, Transcript: delivery.Transcript, Partial: !delivery.Fresh}
		events, scanProblem := watcher{repo: repo, session: path}.witness(localized(delivery, repo))
		err = errors.Join(err, scanProblem, ledger.Append(path, header, events...))
		if end := slices.IndexFunc(events, func(e Event) bool { return e.Kind == TurnEnd }); stop == nil && end >= 0 {
			session, unreadable := readRecorded(path, repo.Root, hookLookBack)
			if err = errors.Join(err, unreadable); unreadable == nil {
				stop = &Stop{Repo: repo, Session: session, SentBack: delivery.SentBack}
				if events[end].Status == "" { // nobody reads the answer to a turn that broke off
					stop.reply = a.Reply
				}
			}
		}
	}
	return stop, err
}

// workTreesOf returns the project's work tree and, if the agent has walked into another, that one too.
func workTreesOf(delivery adapter.Delivery) (repos []*gitint.Repo) {
	for _, dir := range []string{delivery.Project, cmp.Or(delivery.Dir, ".")} {
		if repo, err := gitint.Find(dir); dir != "" && err == nil && (len(repos) == 0 || repos[0].Root != repo.Root) {
			repos = append(repos, repo)
		}
	}
	return repos
}

func localized(delivery adapter.Delivery, repo *gitint.Repo) []Event {
	dir := delivery.Dir
	if dir == "" {
		dir, _ = os.Getwd()
	}
	roots := spellings(repo.Root, dir)
	events, now := slices.Clone(delivery.Events), time.Now().UTC()
	for i := range events {
		e := &events[i]
		e.Time, e.Dir, e.Changes = cmp.Or(e.Time, now), cmp.Or(e.Dir, dir), slices.Clone(e.Changes)
		e.Relativize(roots...)
	}
	return events
}

// spellings returns root and, if dir reaches it through a symbolic link, that name for it too.
func spellings(root, dir string) []string {
	roots := []string{root}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil && resolved != dir {
		if below, inside := strings.CutPrefix(resolved, root); inside && strings.HasSuffix(dir, below) {
			roots = append(roots, strings.TrimSuffix(dir, below))
		}
	}
	return roots
}

func readRecorded(path, root string, lookBack int64) (Session, error) {
	header, err := ledger.ReadHeader(path)
	if err != nil {
		return Session{}, err
	}
	events, whole, err := ledger.Read(path, lookBack)
	return Session{ID: header.ID, Agent: header.Agent, Root: root, Sources: []string{"hooks"},
		Partial: header.Partial || !whole, Events: event.Fold(events)}, err
}
