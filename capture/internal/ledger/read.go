package ledger

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/orunmila-dev/orunmila/capture/internal/event"
)

// Whole is the look-back that covers any session.
const Whole = math.MaxInt64

// ReadHeader returns the header of a session file.
func ReadHeader(path string) (Header, error) {
	file, err := os.Open(path)
	if err != nil {
		return Header{}, err
	}
	defer file.Close()
	for lines := bufio.NewScanner(file); lines.Scan(); {
		var line Line
		_ = json.Unmarshal(lines.Bytes(), &line) // a torn first line is followed by a fresh header
		if err := checkVersion(path, line.Version); err != nil {
			return Header{}, err
		}
		if line.Header != nil {
			return *line.Header, nil
		}
	}
	return Header{}, fmt.Errorf("%s has no session header", path)
}

// Read returns the events in the last lookBack bytes of a session file, unfolded, and whether
// those are all. Damaged lines and missing contents become gaps.
func Read(path string, lookBack int64) (events []event.Event, whole bool, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, false, err
	}
	defer file.Close()
	data, whole, err := tail(file, lookBack)
	if err != nil {
		return nil, false, err
	}
	sidecars := sidecarReader{session: path, part: -1}
	defer sidecars.close()
	events = make([]event.Event, 0, bytes.Count(data, []byte{'\n'}))
	for raw := range bytes.Lines(data) {
		if len(bytes.TrimSpace(raw)) == 0 {
			continue
		}
		var line Line
		damage := json.Unmarshal(raw, &line)
		if err := checkVersion(path, line.Version); err != nil {
			return nil, false, err
		}
		if damage != nil {
			events = appendGap(events, "a ledger line is torn")
		} else if line.Event != nil {
			restored := line.Content == nil || sidecars.restore(line)
			if events = append(events, *line.Event); !restored {
				events = appendGap(events, "recorded content is missing or altered")
			}
		}
	}
	return events, whole, nil
}

func appendGap(events []event.Event, why string) []event.Event {
	gap := event.Event{Kind: event.Gap, Text: why}
	for _, e := range slices.Backward(events) {
		gap.Time = e.Time
		break
	}
	return append(events, gap)
}

// sidecarReader keeps one sidecar open, since neighbouring lines share it.
type sidecarReader struct {
	session string
	part    int
	file    *os.File
	size    int64
}

func (s *sidecarReader) close() {
	if s.file != nil {
		_ = s.file.Close()
	}
}

func (s *sidecarReader) restore(line Line) bool {
	if line.Part != s.part {
		s.close()
		s.part, s.size = line.Part, 0
		s.file, _ = os.Open(sidecarPath(s.session, line.Part))
		if info, err := s.file.Stat(); err == nil {
			s.size = info.Size()
		}
	}
	var c content
	if at := line.Content; at.Size > 0 && at.Size <= s.size {
		data := make([]byte, at.Size)
		if _, err := s.file.ReadAt(data, at.Offset); err == nil && event.HashOf(data) == at.Hash && json.Unmarshal(data, &c) == nil {
			c.restore(line.Event)
			return true
		}
	}
	for i := range line.Event.Changes {
		line.Event.Changes[i].Opaque = true
	}
	return false
}
