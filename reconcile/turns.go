package reconcile

import (
	"fmt"
	"slices"
	"time"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
	"github.com/orunmila-dev/orunmila/reconcile/internal/prose"
	"github.com/orunmila-dev/orunmila/reconcile/internal/record"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// turn is a turn that is being judged.
type turn struct {
	*record.Turn
	record *record.Record
	// committing means that it is making the commit, so it has not yet had its last word.
	committing bool
	// holds means that its work is in the change.
	holds bool
	// asks is set by asksOf, since several rules need them.
	asks *[]prose.Ask
}

func (t *turn) source() Source {
	return Source{Agent: t.record.Agent, Session: t.record.ID, Turn: t.Number}
}

// key identifies the turn however much of the session was read.
func (t *turn) key() string { return t.record.ID + "\x00" + t.Prompt }

func (t *turn) edits() []*record.Edit { return record.Between(t.record.Edits, t.From, t.To) }

// closed reports whether the agent gave its account and stopped.
func (t *turn) closed() bool {
	return !t.committing && len(t.Messages) > 0 && t.Messages[len(t.Messages)-1].Closing
}

// later returns the turns that follow, as far as a rule looks for a way out.
func (t *turn) later() []*record.Turn {
	const reach = 50
	rest := t.record.Turns[t.Number:]
	return rest[:min(len(rest), reach)]
}

// diff is the change, ready for searching.
type diff struct {
	*match.Index
	byPath map[string]gitint.File
	// lines and prints are made when they are first needed.
	lines, prints map[string]*match.Lines
}

func newDiff(changes []gitint.File) *diff {
	d := &diff{byPath: map[string]gitint.File{}, lines: map[string]*match.Lines{}, prints: map[string]*match.Lines{}}
	var indexed []match.Change
	for _, file := range changes {
		indexed, d.byPath[file.Path] = append(indexed, match.Change{File: file}), file
		if _, taken := d.byPath[file.OldPath]; file.OldPath != "" && !taken {
			d.byPath[file.OldPath] = file
		}
	}
	d.Index = match.NewIndex(indexed)
	return d
}

// linesOf returns nil for a file that is not in the diff.
func (d *diff) linesOf(path string) *match.Lines {
	if file, ok := d.byPath[path]; ok && d.lines[path] == nil {
		d.lines[path] = match.LinesOf(file)
	}
	return d.lines[path]
}

func (d *diff) holds(edit *record.Edit) bool {
	lines, file := d.beside(edit)
	return lines != nil && lines.Holds(match.Change{File: file, Script: edit.Script})
}

// removesLike reports whether the diff takes out a line that the edit took out too.
func (d *diff) removesLike(edit *record.Edit) bool {
	lines, file := d.beside(edit)
	return lines != nil && lines.RemovesLike(file)
}

// beside returns the diff of an edit's file, or nil, and the edit, in forms that can be compared: as prints if it is sealed.
func (d *diff) beside(edit *record.Edit) (*match.Lines, gitint.File) {
	file, inDiff := d.byPath[edit.Path]
	if !inDiff || edit.Event.Tool != sealedEdit {
		return d.linesOf(edit.Path), edit.File
	}
	if d.prints[edit.Path] == nil {
		d.prints[edit.Path] = match.LinesOf(withPrints(file, printsOf(file)))
	}
	return d.prints[edit.Path], withPrints(edit.File, edit.Event.Hash)
}

func customChecks(options Options) map[runner.Kind][]string {
	custom := map[runner.Kind][]string{}
	for kind, commands := range options.Checks {
		custom[runner.Kind(kind)] = commands
	}
	return custom
}

func (j *judge) readRecords() {
	for _, session := range j.Sessions {
		r := j.recordOf(session)
		j.records, j.runs = append(j.records, r), append(j.runs, r.Runs...)
	}
	j.runs = append(j.runs, j.recordOf(capture.Session{Events: j.Own}).Runs...)
	slices.SortStableFunc(j.runs, func(a, b *record.Run) int { return a.Event.Time.Compare(b.Event.Time) })
	if j.Change != nil {
		j.diff = newDiff(j.Change.Files)
	}
}

func (j *judge) readReports() error {
	for _, report := range j.TestReports {
		tally, err := runner.ReadJUnit(report.XML)
		if err != nil {
			return fmt.Errorf("test report %s: %w", report.Name, err)
		}
		j.reports = append(j.reports, record.Reported(report.Name, tally))
	}
	return nil
}

// turnsToJudge returns the turns that bear on the change, oldest first. Without a change, all do.
func (j *judge) turnsToJudge() (turns []*turn) {
	var latest *turn
	for _, r := range j.records {
		var own []*turn
		for _, t := range r.Turns {
			own = append(own, &turn{Turn: t, record: r, holds: j.Change == nil})
		}
		if len(own) == 0 {
			continue
		}
		last := own[len(own)-1]
		if last.committing = j.isCommitting(r); latest == nil || last.Last.After(latest.Last) {
			latest = last
		}
		if j.Change != nil {
			own = j.bearing(own)
		}
		turns = append(turns, own...)
	}
	if j.Change != nil && j.Change.WithLatestTurn && latest != nil && !slices.Contains(turns, latest) && !slices.ContainsFunc(latest.edits(), isWork) {
		turns = append(turns, latest)
	}
	slices.SortStableFunc(turns, func(a, b *turn) int { return a.Last.Compare(b.Last) })
	if j.LastTurn && len(turns) > 0 {
		return turns[len(turns)-1:]
	}
	return turns
}

func isWork(edit *record.Edit) bool { return edit.ByAgent() && !record.Outside(edit.Path) }

func (j *judge) isCommitting(r *record.Record) bool {
	if j.Change == nil || j.Change.Committer == nil || j.Change.Committer.Agent != r.Agent {
		return false
	}
	id := j.Change.Committer.Session
	return id == r.ID || r.Committing() && !slices.ContainsFunc(j.records, func(other *record.Record) bool { return other.ID == id })
}

// bearing picks the turns whose work is in the change, the uncommitted turns after them, and the one that is committing.
func (j *judge) bearing(turns []*turn) (chosen []*turn) {
	reworked := map[string]bool{}
	for _, t := range slices.Backward(turns) {
		for _, edit := range t.edits() {
			if !isWork(edit) || t.Last.Before(j.Change.Committed[edit.Path]) {
				continue
			}
			// A later turn may have rewritten every line that this one added.
			if j.diff.holds(edit) || reworked[edit.Path] && j.diff.removesLike(edit) {
				t.holds, reworked[edit.Path] = true, true
			}
		}
	}
	for _, t := range turns {
		if t.holds || t.committing || len(chosen) > 0 && !j.allCommitted(t) {
			chosen = append(chosen, t)
		}
	}
	return chosen
}

func (j *judge) allCommitted(t *turn) bool {
	work := slices.DeleteFunc(slices.Clone(t.edits()), func(edit *record.Edit) bool { return !isWork(edit) })
	return len(work) > 0 && !slices.ContainsFunc(work, func(edit *record.Edit) bool { return !j.committed(edit) })
}

func (j *judge) surelyCommitted(edit *record.Edit) bool {
	return edit.Event.Time.Before(j.Change.Committed[edit.Path])
}

// committed allows for git keeping whole seconds.
func (j *judge) committed(edit *record.Edit) bool {
	at, ever := j.Change.Committed[edit.Path]
	return ever && edit.Event.Time.Before(at.Add(time.Second)) && !j.diff.holds(edit)
}
