package ledger

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/orunmila-dev/orunmila/capture/internal/event"
)

const lockWait = 5 * time.Second

// Lock takes the named lock in dir, which it creates. The system frees the lock of a killed process.
func Lock(dir, name string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	lock := flock.New(filepath.Join(dir, name+".lock"))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return nil, fmt.Errorf("locking %s: %w", lock.Path(), err)
	}
	return func() { _ = lock.Unlock() }, nil
}

// Append adds events to a session file, after the header if the file is new.
// It reads only the last line, so its cost does not grow with the session.
func Append(path string, header Header, events ...event.Event) error {
	unlock, err := Lock(SidecarDir(path), "append")
	if err != nil {
		return err
	}
	defer unlock()
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	c, err := openChain(file)
	if err != nil {
		return err
	}
	if c.seq == 0 {
		err = c.add(Line{Header: &header})
	}
	for _, e := range events {
		if e.Kind == event.Prompt {
			c.part = c.seq
		}
		bare, words := split(e)
		line := Line{Event: &bare}
		if words != nil && err == nil {
			line.Content, err = appendContent(sidecarPath(path, c.part), words)
		}
		err = errors.Join(err, c.add(line))
	}
	if err != nil {
		return err
	}
	_, err = file.Write(c.pending)
	return err
}

// chain is the end of a session file, and the lines about to be added to it.
type chain struct {
	seq, part int
	prev      string
	pending   []byte
}

func (c *chain) add(line Line) error {
	line.Version, line.Seq, line.Prev, line.Part = Version, c.seq, c.prev, c.part
	data, err := encode(line)
	c.seq, c.prev, c.pending = c.seq+1, event.HashOf(bytes.TrimSpace(data)), append(c.pending, data...)
	return err
}

// openChain continues from the last whole line. A torn one is closed off and left in place.
func openChain(file *os.File) (*chain, error) {
	for window := int64(4 << 10); ; window *= 8 {
		data, whole, err := tail(file, window)
		if err != nil {
			return nil, err
		}
		c := &chain{}
		if len(data) > 0 && data[len(data)-1] != '\n' {
			c.pending = []byte{'\n'}
		}
		for len(data) > 0 {
			start := bytes.LastIndexByte(data[:len(data)-1], '\n') + 1
			raw := bytes.TrimSpace(data[start:])
			var last struct {
				Version int `json:"v"`
				Seq     int `json:"seq"`
				Part    int `json:"part"`
			}
			if _ = json.Unmarshal(raw, &last); last.Version > 0 {
				c.seq, c.part, c.prev = last.Seq+1, last.Part, event.HashOf(raw)
				return c, checkVersion(file.Name(), last.Version)
			}
			data = data[:start]
		}
		if whole {
			return c, nil
		}
	}
}

// tail returns the whole lines among a file's last bytes, and whether those are all of the file.
func tail(file *os.File, window int64) (data []byte, whole bool, err error) {
	info, err := file.Stat()
	if err != nil {
		return nil, false, err
	}
	start := max(0, info.Size()-window)
	data = make([]byte, info.Size()-start)
	if _, err := file.ReadAt(data, start); err != nil {
		return nil, false, err
	}
	if start > 0 {
		_, data, _ = bytes.Cut(data, []byte{'\n'})
	}
	return data, start == 0, nil
}

func appendContent(path string, c *content) (*Pointer, error) {
	data, err := encode(c)
	if err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	_, err = file.Write(data)
	return &Pointer{Offset: info.Size(), Size: int64(len(data)), Hash: event.HashOf(data)}, err
}

func encode[T Line | *content](value T) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return out.Bytes(), err
}
