package claudecode

import (
	"strings"
	"testing"
)

var shortSession = lines(userRow("Go"), toolUse("c1", "Bash", `{"command":"make"}`), toolResultRow("c1", "ok", ""), assistantRow("Done"))

const shortSessionRead = "prompt Go | command ok make => ok | message Done"

func TestATranscriptAsPeopleSaveIt(t *testing.T) {
	for name, text := range map[string]string{
		"CRLF":              strings.ReplaceAll(shortSession, "\n", "\r\n"),
		"blank lines":       "\n" + strings.ReplaceAll(shortSession, "\n", "  \n\n"),
		"no last newline":   strings.TrimSpace(shortSession),
		"an indented array": "\n[\n" + strings.ReplaceAll(strings.ReplaceAll(strings.TrimSpace(shortSession), "\n", ",\n"), `,"`, ",\n  \"") + "\n]\n",
	} {
		if got := eventsOf(text, ""); got != shortSessionRead {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestADamagedTranscriptNeverPassesForAWholeOne(t *testing.T) {
	nested := `{"type":"user","message":` + strings.Repeat("[", 1_000_000) + strings.Repeat("]", 1_000_000) + "}\n"
	for name, c := range map[string]struct{ text, want string }{
		"a torn last line":      {shortSession + `{"type":"assi`, shortSessionRead + " | gap transcript line 5 is cut off or damaged"},
		"a torn line inside":    {"{\"type\":\n" + shortSession, "gap transcript line 1 is cut off or damaged | " + shortSessionRead},
		"other text":            {shortSession + "Segmentation fault\n", "error: line 5 is not a JSON object"},
		"an array cut short":    {"[" + userRow("Go") + ",", "error: not a whole JSON array"},
		"an array left open":    {"[" + userRow("Go"), "error: not a whole JSON array"},
		"rows after an array":   {"[" + userRow("Go") + "]\n" + shortSession, "error: not a whole JSON array"},
		"a million levels":      {shortSession + nested, shortSessionRead + " | gap transcript line 5 is cut off or damaged"},
		"fields of other types": {`{"type":"user","message":7,"cwd":[]}` + "\n" + `{"type":"novel","message":{"content":7}}` + "\n" + shortSession, shortSessionRead},
	} {
		if got := eventsOf(c.text, ""); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: got %.300s", name, got)
		}
	}
}

func FuzzReadTranscript(f *testing.F) {
	f.Add(shortSession)
	f.Add("[" + strings.Join(headlessRun, ",") + "]")
	for _, c := range endedCalls {
		f.Add(lines(c.rows...))
	}
	f.Fuzz(func(t *testing.T, text string) {
		session, err := readTranscript(strings.NewReader(text), "testdata/absent.jsonl")
		for _, e := range session.Events {
			if e.Kind == "" && err == nil {
				t.Errorf("an event has no kind: %+v", e)
			}
		}
	})
}
