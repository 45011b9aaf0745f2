package sentinel

import (
	"slices"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// diskLookBack is how many bytes of a day's ledger lines are read: about 200,000 changes.
const diskLookBack = 16 << 20

// diskDay names the sentinel's ledger file for a time. With one a day, a session reads only the days that it spans.
func diskDay(at time.Time) string { return "disk-" + at.UTC().Format(time.DateOnly) }

// Store adds a Disk event to the ledger. dir is the folder of the work tree at root.
func Store(dir, root string, e event.Event) error {
	header := ledger.Header{ID: diskDay(e.Time), Agent: ledger.Person, Root: root}
	return ledger.Append(ledger.Path(dir, header.Agent, header.ID), header, e)
}

// Join adds what the sentinel saw during the session's turns and no call explains.
// dir is the work tree's folder in the ledger. It cannot fail, since no verdict may depend on the sentinel.
func Join(session event.Session, dir string) event.Session {
	days := map[time.Time]bool{}
	for _, e := range session.Events {
		days[e.Time.UTC().Truncate(24*time.Hour)] = true
	}
	var seen []event.Event
	for day := range days {
		events, _, _ := ledger.Read(ledger.Path(dir, ledger.Person, diskDay(day)), diskLookBack)
		seen = append(seen, slices.DeleteFunc(events, func(e event.Event) bool { return e.Kind != event.Disk })...)
	}
	slices.SortStableFunc(seen, func(a, b event.Event) int { return a.Time.Compare(b.Time) })
	if extra := unexplained(session.Events, seen); len(extra) > 0 {
		session.Events = event.Interleave(session.Events, extra)
		session.Sources = append(slices.Clip(session.Sources), "sentinel")
	}
	return session
}
