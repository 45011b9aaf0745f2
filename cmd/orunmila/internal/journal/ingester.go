package journal

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/internal/plaintext"
)

// largestInbox bounds the memory that a pass takes.
const largestInbox = 256 << 20

// ingester moves an inbox's messages into the journal. Only one is open for an inbox at a time.
type ingester struct {
	store  capture.Store
	inbox  string
	memory memory
}

// cursor names the last message handled. It only spares work: the journal's source ids are what prevents a repeat.
type cursor struct {
	ID     string `json:"id"`
	Offset int    `json:"offset"`
}

// Pass counts what became of the messages after the cursor.
type Pass struct {
	Delivered, Recorded, Duplicates int
	// Rejected says what is wrong with each message that was.
	Rejected []error
	// Pending is 1 if the last message is still being written.
	Pending int
}

// openIngester takes the inbox's lock.
func openIngester(store capture.Store, inbox string) (*ingester, error) {
	if info, err := os.Stat(inbox); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file", inbox)
	}
	m, err := remember(store, "ingest", inbox)
	return &ingester{store, inbox, m}, err
}

// Close gives up the lock.
func (in *ingester) Close() { in.memory.release() }

// Pass handles the messages that have come since the last one.
func (in *ingester) Pass() (pass Pass, err error) {
	messages, err := in.unhandled()
	if n := len(messages); n > 0 && !messages[n-1].closed {
		messages, pass.Pending = messages[:n-1], 1
	}
	if err != nil || len(messages) == 0 {
		return pass, err
	}
	seen, err := in.alreadyRecorded(messages)
	if err != nil {
		return pass, err
	}
	var fresh []capture.Entry
	for _, m := range messages {
		switch pass.Delivered++; {
		case m.problem != nil:
			pass.Rejected = append(pass.Rejected, fmt.Errorf("%s:%d: rejected: %w", in.inbox, m.line, m.problem))
		case seen[m.id]:
			pass.Duplicates++
		default:
			fresh, seen[m.id] = append(fresh, m.entry), true
		}
	}
	if _, err := in.store.Record(fresh...); err != nil {
		return pass, err
	}
	pass.Recorded = len(fresh)
	last := messages[len(messages)-1]
	position, _ := json.Marshal(cursor{last.id, last.offset})
	return pass, in.memory.save(position)
}

func (in *ingester) unhandled() ([]message, error) {
	data, err := readInbox(in.inbox)
	if err != nil {
		return nil, err
	}
	blocks := readBlocks(data, inboxMarker)
	var last cursor
	// If the inbox has been rewritten, every message is looked at again.
	if saved, _ := os.ReadFile(in.memory.path); json.Unmarshal(saved, &last) == nil {
		blocks = blocks[1+slices.IndexFunc(blocks, func(b block) bool { return b.offset == last.Offset && readMessage(b).id == last.ID }):]
	}
	messages := make([]message, len(blocks))
	for i, b := range blocks {
		messages[i] = readMessage(b)
	}
	return messages, nil
}

func readInbox(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(plaintext.Reader(file), largestInbox+1))
	if len(data) > largestInbox {
		return nil, fmt.Errorf("%s is larger than %d MiB", path, largestInbox>>20)
	}
	return data, err
}

// alreadyRecorded tells for each message whether the journal has it, or sent it.
func (in *ingester) alreadyRecorded(messages []message) (map[string]bool, error) {
	seen := map[string]bool{}
	for _, m := range messages {
		seen[m.id] = false
	}
	err := in.store.EachReceipt(capture.Filter{}, func(r capture.Entry) {
		for _, id := range []string{r.SourceID, messageID(r.ID)} {
			if _, wanted := seen[id]; wanted {
				seen[id] = true
			}
		}
	})
	if errors.Is(err, capture.ErrDamaged) {
		err = nil
	}
	return seen, err
}
