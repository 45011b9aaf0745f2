package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/orunmila-dev/orunmila/internal/event"
)

// chain is the end of a locked file, and the lines about to be added to it.
type chain struct {
	head
	path    string
	file    *os.File
	unlock  func()
	part    int
	empty   bool
	pending []byte
}

// head is where a chain ends. It is also kept beside the file, since no later line vouches for the last one.
type head struct {
	next int
	hash string
}

func headPath(path string) string { return filepath.Join(SidecarDir(path), "head") }

// readHead returns the zero head if there is none. After a crash it may lag behind the file.
func readHead(path string) (h head) {
	data, _ := os.ReadFile(headPath(path))
	if _, err := fmt.Sscanf(string(data), "%d %s\n", &h.next, &h.hash); err != nil || len(h.hash) != hashLength {
		return head{}
	}
	return h
}

const hashLength = 64

// save overwrites in place with text of a fixed length, so it needs no new space and no rename.
func (h head) save(path string) error {
	file, err := os.OpenFile(headPath(path), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, "%012d %s\n", h.next, h.hash)
	return errors.Join(err, file.Close())
}

func openChain(path string, create bool) (*chain, error) {
	flags := os.O_RDWR | os.O_APPEND
	if create {
		flags |= os.O_CREATE
	} else if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	unlock, err := lockSession(path)
	if err != nil {
		return nil, err
	}
	c := &chain{path: path, unlock: unlock}
	if c.file, err = os.OpenFile(path, flags, 0o600); err == nil {
		err = c.findEnd()
	}
	if err != nil {
		c.close()
		return nil, err
	}
	// If the last lines were removed or edited, going on from the head keeps that visible.
	if saved := readHead(path); saved.next >= c.next {
		c.head = saved
	}
	return c, nil
}

func lockSession(path string) (unlock func(), err error) { return Lock(SidecarDir(path), "append") }

func (c *chain) close() {
	_ = c.file.Close()
	c.unlock()
}

// findEnd goes on from the last whole line. A torn one is closed off and left in place.
func (c *chain) findEnd() error {
	for window := int64(4 << 10); ; window *= 8 {
		data, whole, err := tail(c.file, window)
		if err != nil {
			return err
		}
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
				c.next, c.part, c.hash = last.Seq+1, last.Part, event.HashOf(raw)
				return CheckVersion(c.path, last.Version)
			}
			data = data[:start]
		}
		if c.empty = whole; whole {
			return nil
		}
	}
}

func (c *chain) add(line Line) error {
	line.Version, line.Seq, line.Prev, line.Part = Version, c.next, c.hash, c.part
	data, err := encode(line)
	if err == nil {
		c.next, c.hash, c.pending = c.next+1, event.HashOf(bytes.TrimSpace(data)), append(c.pending, data...)
	}
	return err
}

func (c *chain) write() error {
	if len(c.pending) == 0 {
		return nil
	}
	_, err := c.file.Write(c.pending)
	if c.pending = nil; err != nil {
		return err
	}
	return c.save(c.path)
}

// writeDurably is for lines whose source is about to be given up.
func (c *chain) writeDurably() error {
	if err := c.write(); err != nil {
		return err
	}
	return c.file.Sync()
}

// tail returns the whole lines among a file's last bytes, and whether those are all of the file.
func tail(file *os.File, window int64) (data []byte, whole bool, err error) {
	end, whole, err := lastBytes(file, window)
	if err != nil {
		return nil, false, err
	}
	data = make([]byte, end.Size())
	if _, err := io.ReadFull(end, data); err != nil {
		return nil, false, err
	}
	if !whole {
		_, data, _ = bytes.Cut(data, []byte{'\n'})
	}
	return data, whole, nil
}

func lastBytes(file *os.File, window int64) (end *io.SectionReader, whole bool, err error) {
	info, err := file.Stat()
	if err != nil {
		return nil, false, err
	}
	start := max(0, info.Size()-window)
	return io.NewSectionReader(file, start, info.Size()-start), start == 0, nil
}
