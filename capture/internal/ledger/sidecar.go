package ledger

import (
	"os"
	"slices"

	"github.com/goccy/go-json"

	"github.com/orunmila-dev/orunmila/internal/event"
)

// sidecarReader keeps one sidecar open and reads ahead in it, since neighbouring lines have neighbouring contents.
type sidecarReader struct {
	session string
	part    int
	sealed  bool
	file    *os.File
	size    int64
	// ahead holds the file's bytes from the offset start.
	ahead []byte
	start int64
}

func (s *sidecarReader) close() { _ = s.file.Close() }

// read returns a line's content, or nil if that is missing or does not have its hash. The bytes are good until the next call.
func (s *sidecarReader) read(line Line) []byte {
	const readAhead = 32 << 10
	at := line.Content
	// A sidecar that is in use may have grown since it was opened.
	if s.file == nil || line.Part != s.part || (line.Seal != nil) != s.sealed || at.Offset+at.Size > s.size {
		s.open(line)
	}
	if at.Size <= 0 || at.Offset < 0 || at.Size > s.size-at.Offset {
		return nil
	}
	if at.Offset < s.start || at.Offset+at.Size > s.start+int64(len(s.ahead)) {
		size := int(max(at.Size, min(readAhead, s.size-at.Offset)))
		s.ahead = slices.Grow(s.ahead[:0], size)[:size]
		n, _ := s.file.ReadAt(s.ahead, at.Offset)
		s.ahead, s.start = s.ahead[:n], at.Offset
	}
	data := s.ahead[at.Offset-s.start:]
	if int64(len(data)) < at.Size || event.HashOf(data[:at.Size]) != at.Hash {
		return nil
	}
	return data[:at.Size]
}

func (s *sidecarReader) open(line Line) {
	s.close()
	s.part, s.sealed, s.size, s.ahead = line.Part, line.Seal != nil, 0, s.ahead[:0]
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
