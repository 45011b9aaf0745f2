package adapter

import (
	"fmt"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/lazy"
)

// OnlyWords is the gap in a transcript whose client leaves out all calls.
const OnlyWords = "the transcript holds only words, and no tool calls"

// Clients often add rows for their own bookkeeping, and a gap for each would excuse every claim.
var (
	typeOfWork   = lazy.Regexp(`(?i)shell|exec|command|patch|edit|write|file.?change|tool.?(call|use|result)|_call$`)
	memberOfWork = lazy.Regexp(`"((?i:command|cmd|patch|diff|arguments|tool_?calls|tool_?input)"\s*:|type"\s*:\s*"tool_use")`)
)

// Harmless lists, with spaces between them, how the types begin of the rows that are known to hold no work of their own.
type Harmless string

// Unread returns a gap for a row that was not read, if it is not harmless and its type or its members speak of work.
func (h Harmless) Unread(rowType string, row []byte) []event.Event {
	for opening := range strings.FieldsSeq(string(h)) {
		if strings.HasPrefix(rowType, opening) {
			return nil
		}
	}
	if !typeOfWork().MatchString(rowType) && !memberOfWork().Match(row) {
		return nil
	}
	return Unknown(rowType)
}

// Unknown returns the gap for work that stands in the transcript in a form that is not read.
func Unknown(rowType string) []event.Event {
	return []event.Event{{Kind: event.Gap, Text: fmt.Sprintf("a transcript row of type %q was not read", rowType)}}
}
