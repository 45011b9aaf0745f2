package journal

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
)

// Ingest records an inbox's new messages, once or until it is interrupted.
func Ingest(store capture.Store, inbox string, follow bool) error {
	ingester, err := openIngester(store, inbox)
	if err != nil {
		return err
	}
	defer ingester.Close()
	if follow {
		return followInbox(ingester, inbox)
	}
	return ingestOnce(ingester, true)
}

func ingestOnce(ingester *ingester, evenIfIdle bool) error {
	pass, err := ingester.Pass()
	if err != nil || pass.Delivered == 0 && !evenIfIdle {
		return err
	}
	for _, problem := range pass.Rejected {
		console.Warn(problem)
	}
	fmt.Printf("%d delivered: %d recorded, %d rejected, %s; %d pending.\n",
		pass.Delivered, pass.Recorded, len(pass.Rejected), console.Quantity(pass.Duplicates, "duplicate"), pass.Pending)
	return nil
}

func followInbox(ingester *ingester, inbox string) error {
	var last fs.FileInfo
	return console.PollUntilInterrupted(func() error {
		now, err := os.Stat(inbox)
		if err == nil && (last == nil || now.Size() != last.Size() || !now.ModTime().Equal(last.ModTime())) {
			err, last = ingestOnce(ingester, last == nil), now
		}
		if errors.Is(err, fs.ErrNotExist) { // a sync tool may be replacing it
			return nil
		}
		return err
	})
}
