package journal

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/orunmila-dev/orunmila/capture"
)

// digest sums up entries.
type digest struct {
	since, until    time.Time
	total           tally
	days            map[int64]*tally // by days since 1970
	agents, actions map[string]*tally
	claims          map[speaker]*verdicts
	errors, latest  newest
}

type tally struct {
	entries, ok, errors, aborted int
	// Sums of counts up to 2^53 could overflow an integer.
	input, output, durationMS float64
}

type speaker struct{ agent, model string }

// verdicts adds up how turns were judged when they ended.
type verdicts struct {
	turns, claims int
	outcomes      map[string]int
}

// newDigest returns an empty digest of a period.
func newDigest(since, until time.Time) *digest {
	return &digest{since: since, until: until, days: map[int64]*tally{}, agents: map[string]*tally{}, actions: map[string]*tally{},
		claims: map[speaker]*verdicts{}}
}

const secondsPerDay = 24 * 60 * 60

// Add counts an entry.
func (d *digest) Add(r capture.Entry) {
	day := r.Recorded.Unix() / secondsPerDay
	for _, t := range []*tally{&d.total, slot(d.days, day), slot(d.agents, r.Agent), slot(d.actions, r.Action)} {
		t.add(&r)
	}
	if d.latest.add(&r); r.Status == "error" {
		d.errors.add(&r)
	}
	if r.Action == "agent-turn" {
		d.addVerdicts(r.Agent, r.Model, r.Detail)
	}
}

func slot[K comparable, V any](table map[K]*V, key K) *V {
	value := table[key]
	if value == nil {
		value = new(V)
		table[key] = value
	}
	return value
}

func (t *tally) add(r *capture.Entry) {
	switch t.entries++; r.Status {
	case "error":
		t.errors++
	case "aborted":
		t.aborted++
	default:
		t.ok++
	}
	t.input, t.output, t.durationMS = t.input+float64(r.Tokens.Input), t.output+float64(r.Tokens.Output), t.durationMS+r.DurationMS
}

func (d *digest) addVerdicts(agent, model string, detail json.RawMessage) {
	var judged struct {
		Claims   *int           `json:"claims"`
		Outcomes map[string]int `json:"outcomes"`
	}
	if json.Unmarshal(detail, &judged) != nil || judged.Claims == nil {
		return
	}
	v := slot(d.claims, speaker{agent, model})
	if v.turns, v.claims = v.turns+1, v.claims+*judged.Claims; v.outcomes == nil {
		v.outcomes = map[string]int{}
	}
	for outcome, count := range judged.Outcomes {
		v.outcomes[outcome] += count
	}
}

// newest holds the latest few entries, oldest first.
type newest []capture.Entry

func (n *newest) add(r *capture.Entry) {
	const most = 10
	at := len(*n)
	for at > 0 && (*n)[at-1].Recorded.After(r.Recorded) {
		at--
	}
	switch {
	case len(*n) < most:
		*n = slices.Insert(*n, at, *r)
	case at > 0:
		copy(*n, (*n)[1:at])
		(*n)[at-1] = *r
	}
}
