package main

import (
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile"
	"github.com/orunmila-dev/orunmila/report"
)

func init() { commands = append(commands, watchCommand) }

func watchCommand() *cobra.Command {
	out := output{format: "text"}
	cmd := &cobra.Command{
		Use:     "watch",
		GroupID: groupInspect,
		Short:   "Show the verdict on each turn as it ends",
		Long:    "Print the verdict on each turn that an agent ends in this repository, until interrupted. Run it in a second terminal.",
		Example: "  orunmila watch\n  orunmila watch --all",
		Args:    cobra.NoArgs,
		RunE: withStore(func(store capture.Store, _ []string) error {
			repo, err := gitint.Find(".")
			if err != nil {
				return err
			}
			w := turnWatch{store: store, repo: repo, out: out, begun: time.Now(), sessions: map[[2]string]*watched{}}
			fmt.Printf("Watching for turns in %s. Ctrl-C stops.\n", report.Harmless(repo.Root))
			return pollUntilInterrupted(w.look)
		}),
	}
	cmd.Flags().BoolVar(&out.all, "all", false, "also show verified, settled and unverifiable claims")
	return cmd
}

type turnWatch struct {
	store    capture.Store
	repo     *gitint.Repo
	out      output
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
				warn(err)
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
		echo := i > 0 && endsTurn(events[i-1]) && (e.Kind != event.Sealed || events[i-1].Kind != event.Sealed)
		if endsTurn(e) && !echo {
			ends = append(ends, i)
		}
	}
	return ends
}

func (w turnWatch) show(session event.Session, ended time.Time) error {
	own, err := w.store.Own(w.repo)
	if err != nil {
		return err
	}
	j, err := request{onInvalidPolicy: warn}.decide(w.repo, reconcile.Input{Sessions: []event.Session{session}, Own: own, LastTurn: true})
	if err != nil || len(j.Turns) == 0 {
		return err
	}
	fmt.Printf("\n── %s  %s ──\n", ended.Local().Format(time.TimeOnly), report.Harmless(j.Turns[0].Source.String()))
	return w.out.render(os.Stdout, j)
}
