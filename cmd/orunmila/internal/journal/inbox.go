package journal

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/orunmila-dev/orunmila/capture"
)

// envelope is the header of an inbox message.
type envelope struct {
	From    string  `json:"from"`
	ID      string  `json:"id"`
	ReplyTo *string `json:"replyTo"`
	To      string  `json:"to"`
	Time    string  `json:"ts"`
}

// body is what send puts in a message.
type body struct {
	Action     string         `json:"action"`
	Agent      string         `json:"agent"`
	DurationMS float64        `json:"durationMs,omitempty"`
	Model      string         `json:"model,omitempty"`
	Provider   string         `json:"provider,omitempty"`
	Status     string         `json:"status"`
	Subject    string         `json:"subject,omitempty"`
	Summary    string         `json:"summary,omitempty"`
	Tokens     capture.Tokens `json:"tokens,omitzero"`
	Time       string         `json:"ts"`
}

// messageID is the same each time an entry is sent, so that any receiver can drop a repeat.
func messageID(entryID string) string { return "msg_orunmila_" + entryID }

// message is a block of an inbox, read. With a problem, its id may be empty.
type message struct {
	block
	id      string
	entry   capture.Entry
	problem error
}

func readMessage(b block) message {
	var e envelope
	if err := json.Unmarshal(b.header, &e); err != nil || e.ID == "" || e.From == "" {
		return message{block: b, problem: errors.New("its header is not JSON with an id, from and ts")}
	}
	m := message{block: b, id: e.ID}
	m.entry, m.problem = entryOf(e, b)
	return m
}

func entryOf(e envelope, b block) (capture.Entry, error) {
	if !b.closed {
		return capture.Entry{}, errors.New("it has no closing marker")
	}
	if _, err := parseTime(e.Time); err != nil {
		return capture.Entry{}, fmt.Errorf("the header's ts: %w", err)
	}
	r, _, err := parseBody(b.body)
	if err != nil {
		return r, err
	}
	r.Agent, r.SourceID = cmp.Or(r.Agent, e.From), e.ID
	return r, r.Validate()
}

// send appends a message for each entry that has not been sent to this inbox, and did not come from it.
func send(store capture.Store, inbox string, journal entrySource) (exported, error) {
	m, err := remember(store, "export", inbox)
	if err != nil {
		return exported{}, err
	}
	defer m.release()
	unsent, err := newBacklog(m)
	defer unsent.discard()
	if err != nil {
		return exported{}, err
	}
	mend, err := eachBlock(inbox, inboxMarker, func(b block, _ bool) {
		if earlier := readMessage(b); earlier.problem == nil {
			unsent.exclude(earlier.id)
		}
	})
	// An inbox may be emptied once it has been read.
	if err = errors.Join(err, m.eachLine(unsent.exclude)); err != nil {
		return exported{}, err
	}
	var count exported
	err = m.rewrite(func(ids io.Writer) error {
		noted := func(visit func(capture.Entry)) error {
			return journal(func(r capture.Entry) {
				fmt.Fprintln(ids, messageID(r.ID))
				visit(r)
			})
		}
		out := appender{path: inbox, preface: mend}
		if count, err = unsent.deliver(noted, func(r capture.Entry) error { return out.add(messageOf(r)) }); err != nil {
			return err
		}
		return out.flush()
	})
	return count, err
}

func messageOf(r capture.Entry) string {
	header := envelope{From: "orunmila", ID: messageID(r.ID), To: "audit", Time: formatTime(time.Now())}
	return frame(inboxMarker, oneLine(header), oneLine(body{
		Action: r.Action, Agent: r.Agent, DurationMS: r.DurationMS, Model: r.Model, Provider: r.Provider, Status: r.Status,
		Subject: r.Subject, Summary: flat(r.Summary), Tokens: r.Tokens, Time: formatTime(r.Time),
	}))
}
