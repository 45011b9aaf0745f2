package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// trailData is the trail as the page's script reads it. Each text is stored once, in Texts, and a step is a row of numbers.
type trailData struct {
	Texts []string     `json:"texts"`
	Turns []packedTurn `json:"turns"`
	// LeftOut says what did not fit.
	LeftOut string `json:"leftOut"`
}

type packedTurn struct {
	Number int     `json:"number"`
	Prompt int     `json:"prompt"`
	Start  int64   `json:"start"`
	Reads  []int   `json:"reads"`
	Steps  [][]int `json:"steps"`
	Folded int     `json:"folded"`
}

// The columns of a row, which page.js names too. The first two are numbers; the others point into Texts.
const (
	columnSeconds = iota
	columnTouchedBy
	columnChannel
	columnSubject
	columnRemark
	columnOutput
	columnChanges
	columnOutcome
	columnFindings
	columnEnding
	columnActor
	columnHosts
	columns
)

// packer fills a trailData until its room is used up.
type packer struct {
	trailData
	redactor *Redactor
	room     int
	known    map[string]int
}

// slot is a step, and the place of its row.
type slot struct {
	*reconcile.TrailStep
	turn *packedTurn
	row  *[]int
}

// packTrail gives the room first to the steps that matter most, then to routine reads, and last to outputs.
func packTrail(trail reconcile.Trail, r *Redactor, room int) trailData {
	steps := 0
	for _, t := range trail {
		steps += len(t.Steps)
	}
	p := &packer{trailData: trailData{Texts: []string{""}, Turns: make([]packedTurn, len(trail))}, redactor: r, room: room, known: make(map[string]int, steps/2)}
	slots := p.addTurns(trail, steps)
	// The more there is to show, the shorter each piece. Outputs always get a share.
	longest, forOutputs := min(8000, max(200, room/(1+len(slots)))), room/5
	stepsLeftOut, outputsLeftOut := 0, 0
	for _, s := range slots {
		if p.room > forOutputs {
			*s.row = p.row(s, longest)
		} else {
			s.turn.Folded++
			stepsLeftOut++
		}
	}
	for _, s := range slots {
		switch {
		case *s.row == nil || s.Output == "":
		case p.room > 0:
			(*s.row)[columnOutput] = p.text(cutMiddle(r.output(*s.TrailStep), 2*longest))
		default:
			(*s.row)[columnOutput] = p.text("[output left out]")
			outputsLeftOut++
		}
	}
	p.finish(stepsLeftOut, outputsLeftOut)
	return p.trailData
}

// addTurns returns every step, by importance and then latest first.
func (p *packer) addTurns(trail reconcile.Trail, steps int) []slot {
	const turnSize, numberSize = 100, 6
	notable, usual, routine := make([]slot, 0, steps), make([]slot, 0, steps), make([]slot, 0, steps)
	for i, t := range slices.Backward(trail) {
		turn := &p.Turns[i]
		*turn = packedTurn{Number: t.Source.Turn, Prompt: p.text(shortenedTo(p.redactor.Text(t.Prompt), 120)), Reads: []int{}, Steps: make([][]int, len(t.Steps))}
		for _, path := range t.Reads {
			turn.Reads = append(turn.Reads, p.text(p.redactor.masker.Path(path)))
		}
		p.room -= turnSize + numberSize*len(t.Reads)
		for j, step := range slices.Backward(t.Steps) {
			if !step.Time.IsZero() {
				turn.Start = step.Time.Unix()
			}
			switch s := (slot{&t.Steps[j], turn, &turn.Steps[j]}); {
			case badness(step.Outcome) > badness(reconcile.Verified) || len(step.Hosts) > 0 || step.Kind == event.Gap:
				notable = append(notable, s)
			case step.Kind == event.Read:
				routine = append(routine, s)
			default:
				usual = append(usual, s)
			}
		}
	}
	return append(append(notable, usual...), routine...)
}

func (p *packer) row(s slot, longest int) []int {
	step, row := p.redactor.step(*s.TrailStep), make([]int, columns)
	if row[columnTouchedBy] = s.TouchedBy; !s.Time.IsZero() {
		row[columnSeconds] = int(s.Time.Unix() - s.turn.Start)
	}
	var changes []string
	for _, change := range step.Changes {
		changes = append(changes, change.Path+"  "+change.size())
	}
	remark := ""
	switch {
	case step.Hash != "":
		remark = "sha256:" + step.Hash[:min(len(step.Hash), 12)]
	case len(changes) == 1 && step.Changes[0].Path == step.subject():
		remark, changes = step.Changes[0].size(), nil
	case len(changes) > 0 && step.Channel != event.Disk:
		remark = "changed " + counted(len(changes), "file")
	}
	for column, text := range [columns]string{columnChannel: string(step.Channel), columnSubject: step.subject(), columnRemark: remark, columnChanges: strings.Join(changes, "\n"),
		columnOutcome: string(step.Outcome), columnFindings: strings.Join(step.Findings[:min(len(step.Findings), 8)], " "), columnEnding: step.ending(), columnActor: step.actor(), columnHosts: strings.Join(step.Hosts, ", ")} {
		row[column] = cmp.Or(row[column], p.text(cutMiddle(text, longest)))
	}
	const outputNumber = 6
	p.room -= outputNumber + len("[]")
	for _, number := range trimmed(row) {
		for p.room -= len("0,"); number > 9; number /= 10 {
			p.room--
		}
	}
	return row
}

// text stores a text, and returns its number.
func (p *packer) text(text string) int {
	if text == "" {
		return 0
	}
	number, known := p.known[text]
	if !known {
		shown := visible(text)
		number, p.known[text], p.Texts = len(p.Texts), len(p.Texts), append(p.Texts, shown)
		p.room -= len(shown) + len(`"",`)
		for _, c := range []byte(shown) {
			switch c {
			case '<', '>', '&':
				p.room -= len(`\u003c`) - 1
			case '"', '\\', '\n', '\t':
				p.room--
			}
		}
	}
	return number
}

func trimmed(row []int) []int {
	for len(row) > 0 && row[len(row)-1] == 0 {
		row = row[:len(row)-1]
	}
	return row
}

func (p *packer) finish(stepsLeftOut, outputsLeftOut int) {
	for i := range p.Turns {
		turn := &p.Turns[i]
		turn.Steps = mapped(slices.DeleteFunc(turn.Steps, func(row []int) bool { return row == nil }), trimmed)
	}
	var parts []string
	if stepsLeftOut > 0 {
		parts = append(parts, counted(stepsLeftOut, "older step")+" (reads first)")
	}
	if outputsLeftOut > 0 {
		parts = append(parts, counted(outputsLeftOut, "older output"))
	}
	p.LeftOut = inProse(parts)
}
