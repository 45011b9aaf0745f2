package report

import (
	"encoding/json"
	"fmt"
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

// outputColumn is filled last, when it is known how much room is left.
const outputColumn = 2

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
	p := &packer{trailData: trailData{Texts: []string{""}, Turns: make([]packedTurn, len(trail))}, redactor: r, room: room,
		known: map[string]int{"": 0}}
	slots := p.addTurns(trail)
	// The more there is to show, the shorter each piece. Outputs always get a share.
	longest, forOutputs := min(8000, max(200, room/(1+len(slots)))), room/10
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
			(*s.row)[outputColumn] = p.text(cutMiddle(r.output(*s.TrailStep), 2*longest))
		default:
			(*s.row)[outputColumn] = p.text("[output left out]")
			outputsLeftOut++
		}
	}
	p.finish(stepsLeftOut, outputsLeftOut)
	return p.trailData
}

// addTurns returns every step, by importance and then latest first.
func (p *packer) addTurns(trail reconcile.Trail) []slot {
	const turnSize, numberSize = 100, 6
	var notable, usual, routine []slot
	for i, t := range slices.Backward(trail) {
		turn := &p.Turns[i]
		*turn = packedTurn{Number: t.Source.Turn, Prompt: p.text(shortenedTo(p.redactor.Text(t.Prompt), 120)),
			Reads: []int{}, Steps: make([][]int, len(t.Steps))}
		for _, path := range t.Reads {
			turn.Reads = append(turn.Reads, p.text(p.redactor.masker.Path(path)))
		}
		p.room -= turnSize + numberSize*len(t.Reads)
		for j, step := range slices.Backward(t.Steps) {
			if !step.Time.IsZero() {
				turn.Start = step.Time.Unix()
			}
			switch s := (slot{&t.Steps[j], turn, &turn.Steps[j]}); {
			case badness(step.Outcome) > badness(reconcile.Unverifiable) || step.Failed || len(step.Hosts) > 0 || step.Kind == event.Gap:
				notable = append(notable, s)
			case step.Kind == event.Read:
				routine = append(routine, s)
			default:
				usual = append(usual, s)
			}
		}
	}
	return slices.Concat(notable, usual, routine)
}

// row returns a step in the columns that page.js reads. The first two are numbers, and the others point into Texts.
func (p *packer) row(s slot, longest int) []int {
	step, seconds := p.redactor.step(*s.TrailStep), 0
	if !s.Time.IsZero() {
		seconds = int(s.Time.Unix() - s.turn.Start)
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
	row := []int{seconds, s.TouchedBy, 0}
	for _, text := range []string{string(step.Channel), step.subject(), remark, strings.Join(changes, "\n"), string(step.Outcome),
		strings.Join(step.Findings, " "), step.ending(), step.actor(), strings.Join(step.Hosts, ", ")} {
		row = append(row, p.text(cutMiddle(text, longest)))
	}
	for len(row) > outputColumn+1 && row[len(row)-1] == 0 {
		row = row[:len(row)-1]
	}
	const outputNumber = 6
	p.room -= len(fmt.Sprint(row)) + outputNumber
	return row
}

// text stores a text, and returns its number.
func (p *packer) text(text string) int {
	if _, known := p.known[text]; !known {
		p.known[text], p.Texts = len(p.Texts), append(p.Texts, visible(text))
		encoded, _ := json.Marshal(p.Texts[len(p.Texts)-1]) // a string always encodes
		p.room -= len(encoded) + len(",")
	}
	return p.known[text]
}

func (p *packer) finish(stepsLeftOut, outputsLeftOut int) {
	for i := range p.Turns {
		turn := &p.Turns[i]
		turn.Steps = slices.DeleteFunc(turn.Steps, func(row []int) bool { return row == nil })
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
