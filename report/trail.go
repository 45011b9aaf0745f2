package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/plaintext"
	"github.com/orunmila-dev/orunmila/reconcile"
	"github.com/orunmila-dev/orunmila/report/internal/mask"
)

// shownStep is a step of the trail, redacted.
type shownStep struct {
	Channel   event.Kind        `json:"channel"`
	Time      time.Time         `json:"time,omitzero"`
	Call      string            `json:"call,omitempty"`
	Tool      string            `json:"tool,omitempty"`
	Subagent  string            `json:"subagent,omitempty"`
	ByPerson  bool              `json:"by_person,omitempty"`
	Status    event.Status      `json:"status,omitempty"`
	Exit      int               `json:"exit,omitempty"`
	Failed    bool              `json:"failed,omitempty"`
	Target    string            `json:"target,omitempty"`
	Hosts     []string          `json:"hosts,omitempty"`
	Hash      string            `json:"hash,omitempty"`
	Text      string            `json:"text,omitempty"`
	Output    string            `json:"output,omitempty"`
	Changes   []shownChange     `json:"changes,omitempty"`
	TouchedBy *lineage          `json:"touched_by,omitempty"`
	Outcome   reconcile.Outcome `json:"outcome,omitempty"`
	Findings  []string          `json:"findings,omitempty"`
}

type shownChange struct {
	Path    string  `json:"path"`
	Op      diff.Op `json:"op"`
	Added   int     `json:"added"`
	Removed int     `json:"removed"`
}

// lineage names the latest files that were read before a step, and counts the others.
type lineage struct {
	Basis   string   `json:"basis"`
	Files   []string `json:"files"`
	Earlier int      `json:"earlier,omitempty"`
}

func lineageOf(reads []string, most int) *lineage {
	if len(reads) == 0 {
		return nil
	}
	earlier := max(0, len(reads)-most)
	return &lineage{"inferred", reads[earlier:], earlier}
}

// step redacts a step but for its output, which can be long and is often not needed.
func (r *Redactor) step(s reconcile.TrailStep) shownStep {
	shown := shownStep{Channel: s.Kind, Time: s.Time, Call: s.CallID, Tool: r.Text(s.Tool), Subagent: r.Text(s.Subagent),
		ByPerson: s.ByPerson, Status: s.Status, Exit: s.Exit, Failed: s.Failed, Target: r.masker.Path(s.Target),
		Hosts: mapped(s.Hosts, r.Text), Hash: s.Hash, Outcome: s.Outcome, Findings: s.Findings}
	if shown.Text, _ = r.masker.Call(s.Text, s.Dir, ""); r.hidesTarget(s) {
		shown.Target, shown.Hash, shown.Text = mask.Redacted, "", ""
	}
	for _, file := range s.Changes {
		change := shownChange{Path: r.masker.Path(file.Path), Op: file.Op}
		if !r.Hides(file.Path) {
			change.Added, change.Removed = linesChanged(file)
		}
		shown.Changes = append(shown.Changes, change)
	}
	return shown
}

func (r *Redactor) hidesTarget(s reconcile.TrailStep) bool {
	return s.Target != "" && r.Hides(s.Target+"/")
}

func (r *Redactor) output(s reconcile.TrailStep) string {
	if s.Output == "" {
		return ""
	}
	input := s.Text
	if s.Kind == event.Read || s.Kind == event.Write {
		input = s.Target
	}
	_, output := r.masker.Call(input, s.Dir, plaintext.WithoutTerminalCodes(s.Output))
	return output
}

func linesChanged(file diff.File) (added, removed int) {
	for _, hunk := range file.Hunks {
		for _, line := range hunk.Lines {
			if strings.HasPrefix(line, "+") {
				added++
			} else if strings.HasPrefix(line, "-") {
				removed++
			}
		}
	}
	return added, removed
}

func (c shownChange) size() string {
	if c.Added+c.Removed == 0 {
		return string(c.Op)
	}
	return "+" + grouped(c.Added) + " −" + grouped(c.Removed)
}

// subject says what a step was about.
func (s shownStep) subject() string {
	switch {
	case s.Channel == event.Command:
		return s.Text
	case s.Channel == event.Delegate && s.Target != "":
		return fmt.Sprintf("%s (subagent %.8s)", s.Text, s.Target)
	case s.Channel == event.Tool:
		return s.Tool + " " + s.Text
	case s.Channel == event.Disk && len(s.Changes) == 1:
		return s.Changes[0].Path
	case s.Channel == event.Disk:
		return counted(len(s.Changes), "file")
	case s.Text != "" && s.Target != "":
		return s.Text + " in " + s.Target
	}
	return cmp.Or(s.Target, s.Text, s.Tool)
}

// ending says how a step ended, unless that was well.
func (s shownStep) ending() string {
	switch {
	case s.Exit != 0:
		return fmt.Sprint("failed, exit ", s.Exit)
	case s.Failed && s.Status != event.Failed:
		return "failed, by its output"
	case s.Status == event.OK:
		return ""
	}
	return strings.ReplaceAll(string(s.Status), "_", " ")
}

func (s shownStep) actor() string {
	switch {
	case s.ByPerson:
		return "by a person"
	case s.Subagent != "":
		return fmt.Sprintf("by subagent %.8s", s.Subagent)
	}
	return ""
}

// TrailJSON writes the whole trail for programs, redacting as it goes.
func TrailJSON(w io.Writer, trail reconcile.Trail, r *Redactor) error {
	// In full, lineage would grow with the square of a turn's length.
	const mostNamed = 50
	type shownTurn struct {
		reconcile.Source
		Prompt string      `json:"prompt"`
		Reads  []string    `json:"reads"`
		Steps  []shownStep `json:"steps"`
	}
	turns := []shownTurn{}
	for _, t := range trail {
		turn := shownTurn{t.Source, r.Text(t.Prompt), append([]string{}, mapped(t.Reads, r.masker.Path)...), []shownStep{}}
		for _, s := range t.Steps {
			step := r.step(s)
			step.Output, step.TouchedBy = r.output(s), lineageOf(turn.Reads[:s.TouchedBy], mostNamed)
			turn.Steps = append(turn.Steps, step)
		}
		turns = append(turns, turn)
	}
	return writeJSON(w, struct {
		SchemaVersion int         `json:"schema_version"`
		Turns         []shownTurn `json:"turns"`
	}{schemaVersion, turns})
}

// TrailText writes the whole trail for a person, redacting as it goes.
func TrailText(w io.Writer, trail reconcile.Trail, r *Redactor) error {
	const mostNamed = 5
	out := bufio.NewWriter(w)
	if len(trail) == 0 {
		fmt.Fprintln(out, "This session is empty.")
	}
	for _, t := range trail {
		fmt.Fprintf(out, "%s: %s\n", Harmless(t.Source.String()), Harmless(r.Text(t.Prompt)))
		reads := mapped(t.Reads, r.masker.Path)
		for _, s := range t.Steps {
			step := r.step(s)
			step.Output, step.TouchedBy = r.output(s), lineageOf(reads[:s.TouchedBy], mostNamed)
			step.writeText(out)
		}
		fmt.Fprintln(out)
	}
	return out.Flush()
}

func (s shownStep) writeText(out *bufio.Writer) {
	detail := func(text string) { fmt.Fprintf(out, "           %s\n", Harmless(text)) }
	remarks := append([]string{s.ending(), s.actor()}, s.Hosts...)
	if s.Hash != "" {
		remarks = append(remarks, "sha256:"+s.Hash)
	}
	if len(s.Findings) > 0 {
		remarks = append(remarks, cmp.Or(string(s.Outcome), "settled")+" "+strings.Join(s.Findings, " "))
	}
	line := s.subject()
	for _, remark := range remarks {
		if remark != "" {
			line += "  (" + remark + ")"
		}
	}
	fmt.Fprintf(out, "  %-8s %s\n", s.Channel, Harmless(line))
	for _, change := range s.Changes {
		detail(change.Path + " " + change.size())
	}
	if touched := s.TouchedBy; touched != nil {
		names := strings.Join(touched.Files, ", ")
		if touched.Earlier > 0 {
			names += " and " + grouped(touched.Earlier) + " earlier"
		}
		detail("touched by (inferred): " + names)
	}
	for line := range strings.Lines(s.Output) {
		detail("| " + strings.TrimRight(line, "\r\n"))
	}
}
