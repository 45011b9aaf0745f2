package capture

import (
	"os"
	"path/filepath"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/gitint"
)

// Start is the start of a session that the work tree's own settings record. It is offered until a reply to one has been given.
type Start struct {
	Repo *gitint.Repo

	reply   func(text string, refuse bool) []byte
	mark    string
	replied bool
}

func (r recorder) start() *Start {
	if !r.delivery.Fresh || len(r.delivery.Events) > 0 || r.Configure == nil || r.Reply == nil {
		return nil
	}
	mark := filepath.Join(filepath.Dir(r.path), "reminded")
	if adapter.Exists(mark) || r.Configure(placeOf(r.repo.Root, false), "").Program() == "" {
		return nil
	}
	return &Start{Repo: r.repo, reply: r.Reply, mark: mark}
}

// Reply returns what the hook must print to show the user a line. It returns nothing if the agent cannot.
func (s *Start) Reply(text string) ([]byte, error) {
	out := s.reply(text, false)
	if s.replied = len(out) > 0; !s.replied {
		return nil, nil
	}
	return out, os.WriteFile(s.mark, nil, 0o600)
}
