package pipeline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// withLosses adds a blind spot for each session whose record of the change is not whole.
func withLosses(r Request, j Judgement) (Judgement, error) {
	in := j.Input
	isNamed := cmp.Or(r.DiffFile, r.Transcript, r.Session) != ""
	if in.Change == nil || len(in.Change.Files) == 0 || j.Repo == nil || isNamed || r.Push != nil {
		return j, nil
	}
	store, err := capture.DefaultStore()
	if err != nil {
		return j, err
	}
	base, _, _ := strings.Cut(r.Range, "..")
	judged := slices.DeleteFunc(slices.Clone(in.Sessions), func(session event.Session) bool {
		return !slices.ContainsFunc(j.Coverage.Sessions, func(s reconcile.SessionCoverage) bool { return s.ID == session.ID && len(s.Turns) > 0 })
	})
	losses, err := store.Losses(j.Repo, cmp.Or(base, "HEAD"), in.Change.Files, judged, in.Own)
	for _, loss := range slices.CompactFunc(losses, func(a, b event.Loss) bool { return a.ID == b.ID }) {
		// One line stands for all the gaps that the loss left.
		j.Coverage.BlindSpots = slices.DeleteFunc(j.Coverage.BlindSpots, func(spot reconcile.BlindSpot) bool {
			return spot.Reason == reconcile.RecordingGap && spot.Source.Session == loss.Session && loss.Cause != event.Unscanned
		})
		j.Coverage.BlindSpots = append(j.Coverage.BlindSpots, reconcile.BlindSpot{
			Reason: reconcile.LostRecord, Detail: describeLoss(loss, j.Policy.FailOnError),
			Source: reconcile.Source{Agent: loss.Agent, Session: loss.Session},
		})
	}
	return j, err
}

func describeLoss(loss event.Loss, blocks bool) string {
	files := loss.Paths[0]
	if len(loss.Paths) > 1 {
		files += " and " + console.Quantity(len(loss.Paths)-1, "more file")
	}
	what, first := "the record of "+loss.Agent+"'s work on "+files+" is damaged or gone", ""
	switch loss.Cause {
	case event.Unrecorded:
		what, first = "hooks could not write the record of "+loss.Agent+"'s work on "+files, "make the ledger writable, "
	case event.Unscanned:
		what = "no scan of the work tree covers a call of " + loss.Agent + " that may have changed " + files
	}
	if blocks {
		what += ", and the policy has on_error: fail"
	}
	return fmt.Sprintf("%s; %scheck the work yourself, then run `orunmila ack %s --reason TEXT`", what, first, loss.ID)
}
