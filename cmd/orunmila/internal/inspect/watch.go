package inspect

import (
	"fmt"
	"os"
	"time"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/report"
)

// Watch prints the verdict on each turn as it ends, until it is interrupted.
func Watch(all bool) error {
	repo, store, err := pipeline.RepoAndStore()
	if err != nil {
		return err
	}
	w := turnWatch{store: store, repo: repo, out: pipeline.Output{Format: "text", All: all}, begun: time.Now(),
		sessions: map[[2]string]*watched{}}
	fmt.Printf("Watching for turns in %s. Ctrl-C stops.\n", report.Harmless(repo.Root))
	return console.PollUntilInterrupted(w.look)
}

type turnWatch struct {
	store    capture.Store
	repo     *gitint.Repo
	out      pipeline.Output
	begun    time.Time
	sessions map[[2]string]*watched
}

// watched is how far a session has been followed.
type watched struct {
	// read is its time of change when it was last read, and due when it may be read again.
	read, due time.Time
	// shown and ends are the time and the number of the last turn's end that was shown.
	shown time.Time
	ends  int
}

func (w turnWatch) look() error {
	refs, err := w.store.Sessions(w.repo)
	for _, ref := range refs {
		// A file's time is coarser than the clock.
		if ref.Modified.Before(w.begun.Add(-2 * time.Second)) {
			break
		}
		key := [2]string{ref.Agent, ref.ID}
		if w.sessions[key] == nil {
			w.sessions[key] = &watched{shown: w.begun}
		}
		if state, now := w.sessions[key], time.Now(); !ref.Modified.Equal(state.read) && now.After(state.due) {
			if err := w.catchUp(ref, state); err != nil {
				console.Warn(err)
			}
			// A long session is read less often, so that watching takes a tenth of a core at most.
			state.read, state.due = ref.Modified, time.Now().Add(9*time.Since(now))
		}
	}
	return err
}

func (w turnWatch) catchUp(ref capture.Ref, state *watched) error {
	session, err := ref.Load()
	if err != nil {
		return err
	}
	ends := turnEnds(session.Events)
	for n, at := range ends {
		ended := session.Events[at].Time
		// An agent that records no times gives every event that of its file, and then only the last end can be new.
		untimed := n+1 < len(ends) && session.Events[ends[n+1]].Time.Equal(ended)
		if n < state.ends || untimed || !ended.After(state.shown) {
			continue
		}
		upToEnd := session
		upToEnd.Events, state.shown, state.ends = session.Events[:at+1], ended, n+1
		if err := w.show(upToEnd, ended); err != nil {
			return err
		}
	}
	return nil
}

// turnEnds returns where turns end. A seal and a transcript may both tell of one end.
func turnEnds(events []event.Event) (ends []int) {
	for i, e := range events {
		echo := i > 0 && events[i-1].EndsTurn() && (e.Kind != event.Sealed || events[i-1].Kind != event.Sealed)
		if e.EndsTurn() && !echo {
			ends = append(ends, i)
		}
	}
	return ends
}

func (w turnWatch) show(session event.Session, ended time.Time) error {
	j, err := pipeline.Judge(pipeline.Request{Repo: w.repo, Read: &session, LastTurn: true, OnInvalidPolicy: console.Warn})
	if err != nil || len(j.Turns) == 0 {
		return err
	}
	fmt.Printf("\n── %s  %s ──\n", ended.Local().Format(time.TimeOnly), report.Harmless(j.Turns[0].Source.String()))
	return w.out.Render(os.Stdout, j)
}
