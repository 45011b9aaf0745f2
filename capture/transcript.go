package capture

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// errNoConversation marks a transcript that is sound but holds nothing, such as a session that was opened and closed.
var errNoConversation = errors.New("holds no prompt, message or call")

// ReadTranscript reads an agent's own record of a session, and recognises the agent by content.
// Paths become relative to root if the session worked there, and otherwise to the folder where it began.
func ReadTranscript(path, root string) (event.Session, error) {
	session, err := readTranscript(path, root)
	if err != nil {
		return event.Session{}, fmt.Errorf("transcript %s: %w", path, err)
	}
	return session, nil
}

func readTranscript(path, root string) (event.Session, error) {
	const headSize = 256 << 10
	file, err := os.Open(path)
	if err != nil {
		return event.Session{}, errors.Unwrap(err)
	}
	defer file.Close()
	text := bufio.NewReaderSize(adapter.Text(file), headSize)
	head, err := text.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return event.Session{}, err
	}
	if len(bytes.TrimSpace(head)) == 0 {
		return event.Session{}, errNoConversation
	}
	known := adapters()
	slices.Reverse(known) // Claude Code's test is the loosest
	i := slices.IndexFunc(known, func(a adapter.Adapter) bool { return a.Recognises != nil && a.Recognises(head) })
	if i < 0 {
		return event.Session{}, errors.New("not in the format of any agent that orunmila knows")
	}
	session, err := known[i].Read(text, path)
	if err != nil {
		return event.Session{}, err
	}
	if !slices.ContainsFunc(session.Events, func(e event.Event) bool { return e.Kind != event.Gap }) {
		if len(session.Events) > 0 {
			return event.Session{}, errors.New(session.Events[0].Text)
		}
		return event.Session{}, fmt.Errorf("in the format of %s, but %w", known[i].ID, errNoConversation)
	}
	session.Agent, session.Sources = known[i].ID, []string{"transcript"}
	if session.ID == "" {
		session.ID = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	}
	settleIn(&session, root)
	return session, nil
}

// settleIn makes a transcript's paths relative to root if the session worked there, and otherwise to the folder where it began.
func settleIn(session *event.Session, root string) {
	if root == "" && session.Root == "" {
		session.Root = commonFolder(session.Events)
	}
	began, roots := session.Root, []string{session.Root}
	if root != "" && (session.Root == "" || within(root, session.Root)) {
		session.Root, roots = root, spellings(root, session.Root)
	}
	for i := range session.Events {
		e := &session.Events[i]
		if e.CallID != "" && began != "" {
			e.Dir = event.Relative(cmp.Or(e.Dir, "."), began)
		}
		e.Relativize(roots...)
	}
}

// commonFolder guesses the root for a format that does not name it. Scratch and hidden folders do not count.
func commonFolder(events []event.Event) (common string) {
	for i := range events {
		e := &events[i]
		name := e.Dir + "/"
		if e.Kind == event.Write || e.Kind == event.Read && e.Text == "" {
			name = e.Target
		}
		if name == "/" || !strings.HasPrefix(name, "/") || strings.Contains(name, "/.") || strings.Contains(name, "/tmp/") {
			continue
		}
		for common = cmp.Or(common, path.Dir(name)); common != "/" && !strings.HasPrefix(name, common+"/"); {
			common = path.Dir(common)
		}
	}
	return strings.TrimSuffix(common, "/")
}

// within reports whether dir belongs to the work tree at root, and not to one nested in it.
func within(root, dir string) bool {
	if repo, err := gitint.Find(dir); err == nil {
		return repo.Root == root
	}
	return event.Inside(dir, root)
}
