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

	"github.com/orunmila-dev/orunmila/internal/event"
)

const lockWait = 5 * time.Second

// Lock takes the named lock in dir, which it creates. The system frees the lock of a killed process.
func Lock(dir, name string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, name+".lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		ctx, cancel := context.WithTimeout(context.Background(), lockWait)
		defer cancel()
		_, err = lock.TryLockContext(ctx, 2*time.Millisecond)
	}
	if err != nil {
		return nil, fmt.Errorf("locking %s: %w", lock.Path(), err)
	}
	return func() { _ = lock.Unlock() }, nil
}

// Append adds events to a session file, after the header if the file is new. Their secrets are masked first.
// It reads only the last line, so its cost does not grow with the session.
func Append(path string, header Header, events ...event.Event) error {
	return extend(path, &header, func(c *chain) error {
		events, err := masked(path, events)
		for _, e := range events {
			err = errors.Join(err, c.addEvent(e))
		}
		return err
	})
}

// AppendTurn adds the summary of the turn that has just ended.
func AppendTurn(path string, turn Turn) error {
	return extend(path, nil, func(c *chain) error { return c.add(Line{Turn: &turn}) })
}

// extend lets add put lines at the end of a file, and writes those that it added even if it fails.
// A file without lines is begun with the header; with none given, it is left alone.
func extend(path string, header *Header, add func(*chain) error) error {
	c, err := openChain(path, header != nil)
	if err != nil {
		return err
	}
	defer c.close()
	if c.empty && header != nil {
		err = c.add(Line{Header: header})
	}
	err = errors.Join(err, add(c))
	if failure := c.write(); failure != nil || !c.empty || filepath.Base(path) == catalogFile {
		return errors.Join(err, failure)
	}
	return errors.Join(err, noteInCatalog(path, Listing{}))
}

func (c *chain) addEvent(e event.Event) error {
	if e.Kind == event.Prompt {
		c.part = c.next
	}
	bare, words := split(e)
	line := Line{Part: c.part, Event: &bare}
	if words == nil {
		return c.add(line)
	}
	var failure error
	if line.Content, failure = appendContent(sidecarOf(c.path, line), words); failure == nil {
		return c.add(line)
	}
	// On a full disk a short line may still fit, and then the loss is on record.
	line.Content = nil
	markOpaque(line.Event)
	gap := event.Event{Kind: event.Gap, Time: e.Time, Text: "content could not be stored"}
	return errors.Join(failure, c.add(line), c.add(Line{Event: &gap}))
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
