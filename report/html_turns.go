package report

import (
	"fmt"
	"hash/crc32"
	"html/template"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/reconcile"
)

type turnView struct {
	Source  reconcile.Source
	Anchor  string
	Ask     template.HTML
	Account []passage
	// Unspoken are the turn's findings that no words of it can carry.
	Unspoken []findingView
	// Folded means that it is long ago and nothing in it needs attention.
	Folded bool
	Gist   string
}

// passage is a message, or some Folded messages that hold no finding.
type passage struct {
	Text   template.HTML
	Folded int
}

func turnAnchor(s reconcile.Source) string {
	return fmt.Sprintf("turn-%d-%x", s.Turn, crc32.ChecksumIEEE([]byte(s.Session))&0xffff)
}

// turnViews gives the room first to the turns that need attention, then to the latest.
func turnViews(v policy.Verdict) (views []*turnView, leftOut int) {
	const alwaysOpen = 3
	bySource := map[reconcile.Source][]reconcile.Finding{}
	for _, f := range v.Findings {
		bySource[f.Source] = append(bySource[f.Source], f)
	}
	views, room := make([]*turnView, len(v.Turns)), turnRoom
	for _, wanted := range []bool{true, false} {
		for i, t := range slices.Backward(v.Turns) {
			if findings := bySource[t.Source]; room > 0 && slices.ContainsFunc(findings, needsAttention) == wanted {
				views[i] = turnOf(t, findings)
				views[i].Folded = !wanted && i < len(v.Turns)-alwaysOpen
				room -= views[i].size()
			}
		}
	}
	views = slices.DeleteFunc(views, func(view *turnView) bool { return view == nil })
	return views, len(v.Turns) - len(views)
}

func (view *turnView) size() int {
	const turnMarkup, linkMarkup = 400, 400
	size := turnMarkup + len(view.Ask) + linkMarkup*len(view.Unspoken)
	for _, p := range view.Account {
		size += len(p.Text)
	}
	return size
}

// turnOf shows the last message and each that holds a finding, and folds the others.
func turnOf(t reconcile.Turn, findings []reconcile.Finding) *turnView {
	const longestAsk, longestAccount = 3000, 20000
	view := &turnView{Source: t.Source, Anchor: turnAnchor(t.Source), Gist: shortenedTo(t.Prompt, 120)}
	byMessage := map[int][]reconcile.Finding{}
	for _, f := range findings {
		if f.Quote != "" && (f.Place.Message > 0 || f.Outcome == reconcile.SilentlyDropped) {
			byMessage[f.Place.Message] = append(byMessage[f.Place.Message], f)
		} else if needsAttention(f) {
			view.Unspoken = append(view.Unspoken, findingView{Finding: f})
		}
	}
	view.Ask = view.stained(t.Prompt, byMessage[0], longestAsk)
	next := 0
	for i, message := range t.Messages {
		if byMessage[i+1] == nil && i < len(t.Messages)-1 {
			continue
		}
		if folded := t.Messages[next:i]; len(folded) > 0 {
			view.Account = append(view.Account, passage{view.stained(strings.Join(folded, "\n\n"), nil, longestAccount), len(folded)})
		}
		view.Account, next = append(view.Account, passage{Text: view.stained(message, byMessage[i+1], longestAccount)}), i+1
	}
	return view
}

// stained shows a text with each finding on its own words. Those that it cannot place are unspoken.
func (view *turnView) stained(text string, findings []reconcile.Finding, longest int) template.HTML {
	const longestWithFindings = 200_000
	if len(findings) > 0 {
		longest = longestWithFindings
	}
	m := markupOf(cutMiddle(text, longest))
	for _, f := range findings {
		if from, to := m.locate(f); to > 0 {
			m.stains = append(m.stains, stain{from, to, findingView{Finding: f}})
		} else {
			view.Unspoken = append(view.Unspoken, findingView{Finding: f})
		}
	}
	return m.blocks()
}

// locate returns the part of its sentence that a finding is about, or 0, 0.
func (m *markup) locate(f reconcile.Finding) (from, to int) {
	for range f.Place.Line {
		from += strings.IndexByte(m.text[from:], '\n') + 1
	}
	if from, to = m.find(f.Quote, from, len(m.text)); to == 0 { // a cut has moved the lines
		from, to = m.find(f.Quote, 0, len(m.text))
	}
	if partFrom, partTo := m.find(f.Place.Part, from, to); partTo > 0 {
		from, to = partFrom, partTo
	}
	return from, to
}

// cutMiddle keeps at most about longest bytes, and says how much it left out.
func cutMiddle(text string, longest int) string {
	if len(text) <= longest {
		return text
	}
	head, tail := text[:longest/3], text[len(text)-longest*2/3:]
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[… %s bytes cut …]\n%s", head, grouped(len(text)-len(head)-len(tail)), tail), "")
}
