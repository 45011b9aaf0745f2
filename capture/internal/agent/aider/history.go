package aider

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// reader follows the history line by line. A reply is logged before its edits are made, so it is held back until they are.
type reader struct {
	adapter.Log
	input, reply []string
	held         *reply
	// code follows the reply's code blocks, where a model can write anything.
	code fence
	// quoting means that the next lines may belong to a message of Aider's own, of which only the first is marked.
	quoting bool
	// unfinished means that the last line of that message, which ends in two spaces, is still to come.
	unfinished bool
	// marksEnds means that no editor has trimmed those spaces from the file.
	marksEnds  bool
	afterBlank bool
	// test is the index of a /test whose failure may follow.
	test int
	// dirtyCommit means that the next commit holds the person's own changes.
	dirtyCommit bool
}

func readHistory(text io.Reader, path string) (event.Session, error) {
	r := &reader{test: -1}
	err := adapter.Lines(text, func(_ int, line []byte) error {
		r.read(string(line))
		return nil
	})
	r.endInput()
	r.endTurn()
	if r.ID = sessionID; filepath.Base(path) == historyFile {
		r.Root, _ = filepath.Abs(filepath.Dir(path))
	}
	setTimes(r.Events, path)
	return r.Done(), err
}

func (r *reader) read(line string) {
	bare := strings.TrimRight(line, " \t\r")
	marked, afterBlank := strings.HasSuffix(line, "  "), r.afterBlank
	if r.afterBlank = bare == ""; r.unfinished && !strings.HasPrefix(bare, chatStart) {
		r.unfinished = !marked
		return
	}
	// A reply that was cut off leaves its block open.
	own := !r.code.isOpen() || strings.HasPrefix(bare, "> Tokens: ") || strings.HasPrefix(bare, "> The LLM did not conform")
	if input, typed := strings.CutPrefix(bare+" ", "#### "); typed && own && (marked || len(r.reply) == 0) {
		r.input, r.marksEnds = append(r.input, strings.TrimSpace(input)), marked
		return
	}
	r.endInput()
	switch notice, isNotice := strings.CutPrefix(bare+" ", "> "); {
	case strings.HasPrefix(bare, chatStart) && !r.code.isOpen():
		r.unfinished, r.marksEnds = false, false
		r.endTurn()
		r.At = localTime(bare[len(chatStart):], r.At)
	case isNotice && own && (marked || len(r.reply) == 0 || strings.HasPrefix(notice, "Tokens: ")):
		r.endReply()
		r.notice(strings.TrimSpace(notice))
		r.quoting, r.marksEnds = true, r.marksEnds || marked
		r.unfinished = r.marksEnds && !marked && !afterBlank // a reply may open with a quotation, but only after a blank line
	case r.quoting && bare != "":
		r.Ignore("notice")
	case bare != "" || len(r.reply) > 0:
		r.reply = append(r.reply, bare)
		r.code.crosses(bare)
	default:
		r.quoting = false
	}
}

func (r *reader) endInput() {
	if len(r.input) == 0 {
		return
	}
	text := strings.Join(r.input, "\n")
	r.input, r.quoting = nil, false
	r.endTurn()
	if shell, isShell := strings.CutPrefix(text, "!"); isShell {
		text = "/run " + shell
	}
	switch command, rest, _ := strings.Cut(text, " "); {
	case command == "/test" || command == "/run":
		if command == "/test" {
			r.test = len(r.Events)
		}
		r.call(event.Event{Kind: event.Command, Text: cmp.Or(rest, "test"), Status: event.Unknown, ByPerson: true})
	case command == "/ask" || command == "/code" || command == "/architect":
		r.Ask(rest)
	case strings.HasPrefix(command, "/") || text == "<blank>":
		r.Ignore("chat command")
	default:
		r.Ask(text)
	}
}

func (r *reader) call(e event.Event) {
	e.CallID, e.Tool = event.Provisional(strconv.Itoa(len(r.Events))), "aider"
	r.Add(e)
}

func (r *reader) endReply() {
	if len(r.reply) > 0 {
		r.release()
		r.held, r.reply, r.code, r.test = readReply(r.reply), nil, fence{}, -1
	}
}

func (r *reader) release() {
	if r.held != nil {
		r.Say(r.held.prose)
		r.held = nil
	}
}

func (r *reader) endTurn() {
	if r.endReply(); r.held != nil && r.held.applied {
		r.Add(event.Event{Kind: event.Gap, Text: "Aider does not log the automatic tests and linters that pass", Scanned: true})
	}
	r.release()
	r.EndTurn()
	r.test = -1
}

// notice reads a message of Aider's own. Its command line, which may hold a key, is never kept.
func (r *reader) notice(text string) {
	first, rest, _ := strings.Cut(text, " ")
	switch file, applied := strings.CutPrefix(text, "Applied edit to "); {
	case applied && r.held != nil:
		r.held.applied = true
		r.call(event.Event{Kind: event.Write, Target: file, Status: event.OK, Changes: []diff.File{r.held.change(file)}})
	case strings.HasPrefix(text, "The LLM did not conform"):
		r.Add(event.Event{Kind: event.Gap, Text: "some edits failed, and Aider does not log which of the others it made"})
	case first == "Committing":
		r.dirtyCommit = true
	case first == "Commit" && len(rest) > 8 && rest[7] == ' ':
		if !r.dirtyCommit && r.held != nil {
			r.call(event.Event{Kind: event.Command, Text: "git commit", Status: event.OK, Output: "[aider " + rest[:7] + "]" + rest[7:]})
		}
		r.dirtyCommit = false
	case first == "Running":
		r.call(event.Event{Kind: event.Command, Text: rest, Status: event.Unknown})
	case first == "Added" && strings.HasSuffix(text, "of output to the chat.") && r.test >= 0:
		r.Events[r.test].Status = event.Failed
	case strings.HasPrefix(text, "Attempt to fix test errors?"):
		r.Add(event.Event{Kind: event.Gap, Text: "an automatic test run failed, and Aider does not log its command or output",
			Scanned: true})
	case first == "Model:" || strings.HasPrefix(text, "Main model:"):
		_, name, _ := strings.Cut(text, ": ")
		r.Model, _, _ = strings.Cut(name, " ")
	case first == "Tokens:":
		r.Spend(tokens(rest, "sent"), tokens(rest, "received"))
	default:
		r.Ignore("notice")
	}
}

// tokens reads a rounded figure such as "2.4k sent".
func tokens(line, what string) int {
	words := strings.Fields(line)
	i := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, what) })
	if i < 1 {
		return 0
	}
	count, _ := strconv.ParseFloat(strings.Replace(words[i-1], "k", "e3", 1), 32)
	return int(min(count, 1e9))
}
