package journal

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
)

// Record adds the entry on standard input, and prints its id.
func Record(store capture.Store, agent string) error {
	entry, err := readEntry(agent)
	if err != nil {
		return err
	}
	stored, err := store.Record(entry)
	if err == nil {
		fmt.Println(stored[0].ID)
	}
	return err
}

func readEntry(agent string) (capture.Entry, error) {
	data, err := console.ReadInput("receipt", "-")
	if err != nil {
		return capture.Entry{}, err
	}
	entry, unknown, err := parseBody(data)
	switch {
	case err != nil:
	case len(unknown) > 0:
		err = fmt.Errorf("%.60s: unknown key; the keys are %s", unknown[0], BodyKeys)
	case agent == "" && entry.Agent == "":
		err = errors.New("agent: name it with --agent NAME")
	case agent != "" && cmp.Or(entry.Agent, agent) != agent:
		err = fmt.Errorf("agent: the receipt says %.80q, but --agent says %q", entry.Agent, agent)
	}
	entry.Agent = cmp.Or(agent, entry.Agent)
	return entry, err
}
