package capture

import (
	"slices"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
	"github.com/orunmila-dev/orunmila/capture/internal/sentinel"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// diskLookBack is how many bytes of a day's ledger lines are read: about 200,000 changes.
const diskLookBack = 16 << 20

// withDiskChanges adds what the sentinel saw during the session's turns and no call explains.
// dir is the work tree's folder in the ledger. It cannot fail, since no verdict may depend on the sentinel.
func withDiskChanges(session event.Session, dir string) event.Session {
	days := map[time.Time]bool{}
	for _, e := range session.Events {
		days[e.Time.UTC().Truncate(24*time.Hour)] = true
	}
	var seen []event.Event
	for day := range days {
		events, _, _ := ledger.Read(ledger.Path(dir, personAgent, diskDay(day)), diskLookBack)
		seen = append(seen, slices.DeleteFunc(events, func(e event.Event) bool { return e.Kind != event.Disk })...)
	}
	slices.SortStableFunc(seen, func(a, b event.Event) int { return a.Time.Compare(b.Time) })
	if unexplained := sentinel.Unexplained(session.Events, seen); len(unexplained) > 0 {
		session.Events = event.Interleave(session.Events, unexplained)
		session.Sources = append(slices.Clip(session.Sources), "sentinel")
	}
	return session
}
