package report

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/reconcile"
)

type turnView struct {
	Source       reconcile.Source
	Anchor       string
	Ask, Account []passage
	// Unspoken are the turn's findings that no words of it can carry.
	Unspoken []findingView
	// Folded means that it is long ago and nothing in it needs attention.
	Folded bool
	Gist   string
}

// passage is a stretch of text, with the finding that it is the quote of, if any.
type passage struct {
	Text    string
	Finding *findingView
}

func turnAnchor(s reconcile.Source) string {
	return fmt.Sprintf("turn-%d-%x", s.Turn, crc32.ChecksumIEEE([]byte(s.Session))&0xffff)
}

// turnViews gives the room first to the turns that need attention, then to the latest.
func turnViews(v policy.Verdict) (views []turnView, leftOut int) {
	const alwaysOpen, markup = 3, 400
	bySource := map[reconcile.Source][]reconcile.Finding{}
	for _, f := range v.Findings {
		bySource[f.Source] = append(bySource[f.Source], f)
	}
	kept, room := make([]*turnView, len(v.Turns)), turnRoom
	for _, wanted := range []bool{true, false} {
		for i, t := range slices.Backward(v.Turns) {
			if findings := bySource[t.Source]; room > 0 && slices.ContainsFunc(findings, needsAttention) == wanted {
				view, size := turnOf(t, findings)
				view.Folded = !wanted && i < len(v.Turns)-alwaysOpen
				kept[i], room = &view, room-size-markup*(1+len(findings))
			}
		}
	}
	for _, view := range kept {
		if view != nil {
			views = append(views, *view)
		}
	}
	return views, len(v.Turns) - len(views)
}

func turnOf(t reconcile.Turn, findings []reconcile.Finding) (view turnView, size int) {
	const longestAsk, longestAccount = 3000, 20000
	ask, account := cutMiddle(t.Prompt, longestAsk), cutMiddle(strings.Join(t.Messages, "\n\n"), longestAccount)
	var asks, claims []reconcile.Finding
	for _, f := range findings {
		if f.Outcome == reconcile.SilentlyDropped {
			asks = append(asks, f)
		} else {
			claims = append(claims, f)
		}
	}
	view = turnView{Source: t.Source, Anchor: turnAnchor(t.Source), Gist: shortenedTo(t.Prompt, 120)}
	view.Ask, asks = stained(ask, asks)
	view.Account, claims = stained(account, claims)
	for _, f := range append(asks, claims...) {
		if needsAttention(f) {
			view.Unspoken = append(view.Unspoken, findingView{Finding: f})
		}
	}
	return view, len(ask) + len(account)
}

// cutMiddle keeps at most about longest bytes, and says how much it left out.
func cutMiddle(text string, longest int) string {
	if len(text) <= longest {
		return text
	}
	head, tail := text[:longest/3], text[len(text)-longest*2/3:]
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[… %s bytes cut …]\n%s", head, grouped(len(text)-len(head)-len(tail)), tail), "")
}

// stained splits text at the findings' quotes, and returns those findings that it could not place.
// Where one sentence holds several claims, the first finding, which is the worst, stains it.
func stained(text string, findings []reconcile.Finding) (passages []passage, unplaced []reconcile.Finding) {
	type span struct {
		from, to int
		finding  reconcile.Finding
	}
	var spans []span
	letters, offsets := lettersOf(text)
	for _, f := range findings {
		from, to := locate(text, letters, offsets, f.Quote)
		if to == 0 || slices.ContainsFunc(spans, func(s span) bool { return from < s.to && s.from < to }) {
			unplaced = append(unplaced, f)
		} else {
			spans = append(spans, span{from, to, f})
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return a.from - b.from })
	done := 0
	for _, s := range spans {
		passages = append(passages, passage{Text: text[done:s.from]}, passage{text[s.from:s.to], &findingView{Finding: s.finding}})
		done = s.to
	}
	if done < len(text) {
		passages = append(passages, passage{Text: text[done:]})
	}
	return passages, unplaced
}

// locate finds a quote, which may have lost its markup and its line breaks. It returns 0, 0 for one that is not there.
func locate(text, letters string, offsets []int, quote string) (from, to int) {
	if at := strings.Index(text, quote); at >= 0 && quote != "" {
		from, to = at, at+len(quote)
	} else if wanted, _ := lettersOf(quote); wanted != "" && strings.Contains(letters, wanted) {
		at = strings.Index(letters, wanted)
		from, to = offsets[at], offsets[at+len(wanted)-1]+1
	} else {
		return 0, 0
	}
	// The marks around its first and last words go with it.
	return len(strings.TrimRight(text[:from], "`*[(\"")), len(text) - len(strings.TrimLeft(text[to:], "`*])(\".!"))
}

// lettersOf returns the text's letters and digits, and where in it each of their bytes lies.
func lettersOf(text string) (letters string, offsets []int) {
	var kept []byte
	for at, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			for i := range utf8.RuneLen(r) {
				kept, offsets = append(kept, text[at+i]), append(offsets, at+i)
			}
		}
	}
	return string(kept), offsets
}
