package journal

import (
	"cmp"
	"encoding/json"
	"hash/crc32"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// The actions of the entries that stand for a session's lines.
const (
	actionTurn = "agent-turn"
	actionCall = "tool-call"
	actionAck  = "ack"
)

// mostCalls bounds what is remembered of one turn.
const mostCalls = 4096

// reader turns the lines of one file into entries.
type reader struct {
	path       string
	emit       func(*ledger.Entry)
	unreadable int

	header ledger.Header
	// project is the name of the session's work tree, and tag tells this file's ids from those of others.
	project, tag string

	open     map[string]*call
	answered map[string]bool
	turn     turn
}

// call is an event with the place of its first line.
type call struct {
	event.Event
	seq   int
	begun time.Time
}

type turn struct {
	ledger.Turn
	begun time.Time
	// end is its first stop, with the time and status of the last: an agent may be sent back.
	end    *call
	judged bool
}

func newReader(path string, emit func(*ledger.Entry)) *reader {
	name := filepath.Base(filepath.Dir(path)) + "/" + filepath.Base(path)
	tag := "00000" + strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(name))), 36)
	return &reader{path: path, emit: emit, tag: tag[len(tag)-6:], open: map[string]*call{}, answered: map[string]bool{}}
}

func (r *reader) read(_ int, raw []byte) error {
	line, damage := ledger.DecodeLine(raw)
	if err := ledger.CheckVersion(r.path, line.Version); err != nil {
		return err
	}
	switch {
	case damage != nil || line.Version <= 0:
		if !ledger.StopsShort(raw) { // a torn line was never recorded, so nothing is lost with it
			r.unreadable++
		}
	case line.Event != nil:
		r.readEvent(line.Event, line.Seq)
	case line.Entry != nil:
		r.emit(line.Entry)
	case line.Header != nil:
		r.header, r.project = *line.Header, filepath.Base(line.Header.Root)
	case line.Turn != nil:
		r.readTurn(*line.Turn)
	}
	return nil
}

// readTurn takes a verdict on the turn. What it leaves out stays as the turn's events told it.
func (r *reader) readTurn(judged ledger.Turn) {
	judged.Model = cmp.Or(judged.Model, r.turn.Model)
	judged.InputTokens = cmp.Or(judged.InputTokens, r.turn.InputTokens)
	judged.OutputTokens = cmp.Or(judged.OutputTokens, r.turn.OutputTokens)
	r.turn.Turn, r.turn.judged = judged, true
	for id, status := range judged.Results {
		if c, open := r.open[id]; open {
			c.Status = status
		}
	}
}

func (r *reader) readEvent(e *event.Event, seq int) {
	e.Time = e.Time.Truncate(time.Millisecond)
	switch e.Kind {
	case event.Prompt:
		if e.Subagent == "" {
			r.abandonCalls()
			r.finishTurn()
			r.turn = turn{begun: e.Time}
		}
	case event.TurnEnd:
		if e.Subagent == "" {
			r.turn.end = cmp.Or(r.turn.end, &call{seq: seq, begun: e.Time})
			r.turn.end.Event = *e
		}
	case event.Ack:
		ack := ledger.Entry{Action: actionAck, Status: ledger.StatusOK, Subject: r.project, Summary: "finding " + e.Target}
		r.emitFor(call{*e, seq, e.Time}, ack)
	case event.Message, event.Disk, event.Gap:
	default:
		r.readCall(call{*e, seq, e.Time})
	}
	r.turn.Model = cmp.Or(r.turn.Model, e.Model)
	r.turn.InputTokens, r.turn.OutputTokens = r.turn.InputTokens+e.InputTokens, r.turn.OutputTokens+e.OutputTokens
}

// readCall gives a call one entry, however many lines tell of it.
func (r *reader) readCall(c call) {
	first, known := r.open[c.CallID]
	if known {
		c.seq, c.begun = first.seq, first.begun
		c.Kind, c.Tool = cmp.Or(c.Kind, first.Kind), cmp.Or(c.Tool, first.Tool)
		c.Target, c.Status = cmp.Or(first.Target, c.Target), cmp.Or(c.Status, first.Status)
	}
	if c.Kind == "" || r.answered[c.CallID] {
		return
	}
	mayTellMore := c.Status == event.Started || c.Status == event.Background || c.Status == event.Unknown
	if c.CallID != "" && mayTellMore && (known || len(r.open) < mostCalls) {
		r.open[c.CallID] = new(c)
		return
	}
	if len(r.answered) > mostCalls {
		clear(r.answered)
	}
	if c.CallID != "" {
		delete(r.open, c.CallID)
		r.answered[c.CallID] = true
	}
	r.emitCall(c)
}

// abandonCalls gives up on the results that a turn never got.
func (r *reader) abandonCalls() {
	for _, c := range slices.SortedFunc(maps.Values(r.open), func(a, b *call) int { return a.seq - b.seq }) {
		r.emitCall(*c)
	}
	clear(r.open)
	clear(r.answered)
}

func (r *reader) emitCall(c call) {
	entry := ledger.Entry{Action: actionCall, Status: statusOf(c.Status), Model: c.Model, Subject: r.project,
		Summary:    cmp.Or(c.Tool, string(c.Kind)),
		DurationMS: float64(c.DurationMS), Detail: r.detailOf(c.Status)}
	switch isFile := c.Kind == event.Read || c.Kind == event.Write; {
	case isFile && event.IsAbs(c.Target), c.Kind == event.Network && c.Target != "":
		entry.Subject = c.Target
	case isFile && c.Target != "":
		entry.Subject += "/" + c.Target
	}
	if c.Exit != 0 {
		entry.Summary += ", exit " + strconv.Itoa(c.Exit)
	}
	r.emitFor(c, entry)
}

func statusOf(status event.Status) string {
	switch status {
	case event.Failed:
		return ledger.StatusError
	case event.Denied, event.CutOff, event.Started:
		return ledger.StatusAborted
	}
	return ledger.StatusOK
}

// detail is that of a turn's or a call's entry.
type detail struct {
	Session  string         `json:"session"`
	Result   event.Status   `json:"result,omitempty"`
	Claims   *int           `json:"claims,omitempty"`
	Outcomes map[string]int `json:"outcomes,omitempty"`
}

func (r *reader) detailOf(result event.Status) json.RawMessage {
	encoded, _ := json.Marshal(detail{Session: r.header.ID, Result: result})
	return encoded
}

// finishTurn reports the turn if it has ended. One that is still going has no entry yet, nor have its open calls.
func (r *reader) finishTurn() {
	t := r.turn
	if t.end == nil {
		return
	}
	r.abandonCalls()
	entry := ledger.Entry{Action: actionTurn, Status: statusOf(t.end.Status), Model: t.Model, Subject: r.project, Detail: r.detailOf(""),
		Tokens: ledger.Tokens{Input: int64(t.InputTokens), Output: int64(t.OutputTokens)}, DurationMS: float64(t.end.DurationMS)}
	if entry.DurationMS == 0 && !t.begun.IsZero() {
		entry.DurationMS = float64(max(0, t.end.Time.Sub(t.begun).Milliseconds()))
	}
	if t.judged {
		entry.Detail, _ = json.Marshal(detail{Session: r.header.ID, Claims: &t.Claims, Outcomes: t.Outcomes})
		entry.Summary = "claims: " + strconv.Itoa(t.Claims)
		for _, outcome := range slices.Sorted(maps.Keys(t.Outcomes)) {
			entry.Summary += ", " + outcome + ": " + strconv.Itoa(t.Outcomes[outcome])
		}
	}
	r.emitFor(*t.end, entry)
}

// emitFor completes an entry. Its id comes from the first line that tells of it, and so never changes.
func (r *reader) emitFor(c call, entry ledger.Entry) {
	entry.ID = ledger.EntryID(c.begun, r.tag+strconv.FormatInt(int64(c.seq), 36))
	entry.Agent, entry.Time, entry.Recorded = r.header.Agent, c.Time, c.Time
	r.emit(&entry)
}
