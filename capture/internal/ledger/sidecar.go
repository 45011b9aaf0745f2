package ledger

import (
	"os"

	"github.com/goccy/go-json"

	"github.com/orunmila-dev/orunmila/internal/event"
)

// sidecarReader keeps one sidecar open, since all the lines of a turn share it.
type sidecarReader struct {
	session string
	part    int
	sealed  bool
	file    *os.File
	size    int64
}

func (s *sidecarReader) close() { _ = s.file.Close() }

// read returns a line's content, or nil if that is missing or does not have its hash.
func (s *sidecarReader) read(line Line) []byte {
	at := line.Content
	// A sidecar that is in use may have grown since it was opened.
	if s.file == nil || line.Part != s.part || (line.Seal != nil) != s.sealed || at.Offset+at.Size > s.size {
		s.open(line)
	}
	if at.Size <= 0 || at.Offset < 0 || at.Size > s.size-at.Offset {
		return nil
	}
	data := make([]byte, at.Size)
	if _, err := s.file.ReadAt(data, at.Offset); err != nil || event.HashOf(data) != at.Hash {
		return nil
	}
	return data
}

func (s *sidecarReader) open(line Line) {
	s.close()
	s.part, s.sealed, s.size = line.Part, line.Seal != nil, 0
	s.file, _ = os.Open(sidecarOf(s.session, line))
	if info, err := s.file.Stat(); err == nil {
		s.size = info.Size()
	}
}

func (s *sidecarReader) restore(line Line) bool {
	var c content
	if json.Unmarshal(s.read(line), &c) != nil {
		markOpaque(line.Event)
		return false
	}
	c.restore(line.Event)
	return true
}

func markOpaque(e *event.Event) {
	for i := range e.Changes {
		e.Changes[i].Opaque = true
	}
}
