package ledger

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/internal/event"
)

const sealsFile = "sealed" + Extension

// Seal says that the contents of the lines before it were removed on purpose. Its own content replaces them.
type Seal struct {
	// Time is that of the last event that it covers.
	Time time.Time `json:"time"`
}

// Replace removes a session's contents, and keeps what distil makes of its latest events. Those
// cover lookBack bytes, and more if it takes that to reach the last seal. No event can be added meanwhile.
func Replace(path string, lookBack int64, distil func(events []event.Event, whole bool) (string, error)) error {
	return extend(path, nil, func(c *chain) error {
		events, whole, err := readToSeal(path, lookBack)
		if err != nil {
			return err
		}
		if len(events) > 0 && events[len(events)-1].Kind != event.Sealed {
			kept, err := distil(events, whole)
			if err == nil {
				err = c.addSeal(events[len(events)-1].Time, kept)
			}
			if err != nil {
				return err
			}
		}
		for _, sidecar := range turnSidecars(path) {
			err = errors.Join(err, os.Remove(sidecar))
		}
		return err
	})
}

func readToSeal(path string, lookBack int64) ([]event.Event, bool, error) {
	for ; ; lookBack *= 8 {
		events, whole, err := Read(path, lookBack)
		if err != nil || whole || slices.ContainsFunc(events, func(e event.Event) bool { return e.Kind == event.Sealed }) {
			return events, whole, err
		}
	}
}

func (c *chain) addSeal(last time.Time, kept string) (err error) {
	line := Line{Seal: &Seal{Time: last}}
	if line.Content, err = appendContent(sidecarOf(c.path, line), &content{Output: kept}); err != nil {
		return err
	}
	c.part = c.next
	if err := c.add(line); err != nil {
		return err
	}
	return c.writeDurably()
}

// HoldsContent reports whether a session has contents that no seal has replaced.
func HoldsContent(path string) bool { return len(turnSidecars(path)) > 0 }

func turnSidecars(path string) (sidecars []string) {
	entries, _ := os.ReadDir(SidecarDir(path))
	for _, entry := range entries {
		if strings.TrimLeft(entry.Name(), "0123456789") == Extension {
			sidecars = append(sidecars, filepath.Join(SidecarDir(path), entry.Name()))
		}
	}
	return sidecars
}
