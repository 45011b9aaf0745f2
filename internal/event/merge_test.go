package event

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"
)

// parse reads events written as "SECOND KIND ID TEXT STATUS", with "-" for what is absent and commas between them.
func parse(text string) (events []Event) {
	for item := range strings.SplitSeq(text, ",") {
		f := strings.Fields(item)
		for i := range f {
			f[i] = strings.TrimPrefix(f[i], "-")
		}
		if len(f) == 5 {
			e := Event{Kind: Kind(f[1]), CallID: f[2], Text: f[3], Status: Status(f[4])}
			if second, err := strconv.Atoi(f[0]); err == nil {
				e.Time = time.Unix(int64(second), 0)
			}
			events = append(events, e)
		}
	}
	return events
}

func describe(events []Event) string {
	var items []string
	for _, e := range events {
		items = append(items, strings.TrimSuffix(fmt.Sprintf("%s:%s", cmp.Or(e.Text, string(e.Kind)), e.Status), ":"))
	}
	return strings.Join(items, " ")
}

func TestFold(t *testing.T) {
	for name, c := range map[string][2]string{
		"an end joins its start, at the start's place": {"1 command a test started, 2 command b lint ok, 3 command a test failed", "test:failed lint:ok"},
		"a result is not undone by a late start":       {"1 command a test ok, 2 command a test started", "test:ok"},
		"news of a call that is not there is dropped":  {"1 - a - failed", ""},
		"a provisional id is free after its end":       {"1 command ~ test started, 2 command ~ test failed, 3 command ~ test ok", "test:failed test:ok"},
		"a start that never ended takes no later end":  {"1 command ~ test started, 2 command ~ test started, 3 command ~ test ok", "test:started test:ok"},
	} {
		if got := describe(Fold(parse(c[0]))); got != c[1] {
			t.Errorf("%s: got %q, want %q", name, got, c[1])
		}
	}
}

func TestCompleteTakesOnlyTheCallsOwnResult(t *testing.T) {
	for id, want := range map[string]Status{"a": Failed, "b": Started} {
		call := Event{Kind: Command, CallID: "a", Status: Started}
		if joined := Complete(&call, Event{Kind: Command, CallID: id, Status: Failed}); joined != (id == "a") || call.Status != want {
			t.Errorf("result of %s: joined %v, status %s", id, joined, call.Status)
		}
	}
}

func TestOnce(t *testing.T) {
	for name, c := range map[string][2]string{
		"an echoed prompt":        {"1 prompt - go -, 1 prompt - go -", "go"},
		"a prompt typed again":    {"1 prompt - go -, 9 prompt - go -", "go go"},
		"an echoed call":          {"1 command ~ test ok, 1 command ~ test ok", "test:ok"},
		"a call that ran again":   {"1 command ~ test ok, 2 command ~ test ok", "test:ok test:ok"},
		"an echoed end of turn":   {"1 message - done -, 1 turn_end - - -, 1 message - done -, 1 turn_end - - -", "done turn_end"},
		"the same words, re-said": {"1 message - done -, 1 turn_end - - -, 2 message - done -", "done turn_end done"},
	} {
		if got := describe(Once(parse(c[0]))); got != c[1] {
			t.Errorf("%s: got %q, want %q", name, got, c[1])
		}
	}
}

func TestMerge(t *testing.T) {
	for name, c := range map[string]struct{ hooks, transcript, want string }{
		"the transcript supplies a result": {"1 command a test unknown", "1 command a test failed", "test:failed"},
		"and cannot take one away":         {"1 command a test ok", "1 command a test started", "test:ok"},
		"what only it knows goes in by time": {"1 prompt - go -, 5 message - done -",
			"1 prompt - go -, 2 message - wait -, 3 command a test ok, 4 message - done -", "go wait test:ok done"},
		"equal calls with other ids stay apart": {"2 command b test ok", "1 command a test failed", "test:failed test:ok"},
		"hooks began late":                      {"9 command ~ test unknown", "1 command a test failed, 8 command b test ok", "test:failed test:ok"},
		"hooks stopped early":                   {"2 command ~ test unknown", "1 command a test failed, 8 command b test ok", "test:failed test:ok"},
		"the transcript lags":                   {"2 command ~ test unknown, 9 command ~ test unknown", "1 command a test failed", "test:failed test:unknown"},
		"a transcript with no times": {"5 command a lint ok, 6 command b test ok",
			"- prompt - go -, - command ~ lint unknown, - message - next -, - command ~ test unknown, - message - done -", "go lint:ok next test:ok done"},
		"a rejected edit that its hook did not report": {"1 write a edit ok", "1 write a edit failed", "edit:failed"},
		"no transcript": {"1 prompt - go -", "", "go"},
	} {
		if got := describe(Merge(parse(c.hooks), parse(c.transcript))); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestRelative(t *testing.T) {
	for _, c := range [][4]string{
		{"a.go", "/srv/api", "/srv", "api/a.go"},
		{"../../etc/hosts", "/srv/api", "/srv", "/etc/hosts"},
		{"/work-fork/a.go", "", "/work", "/work-fork/a.go"},
		{`C:\work\api\a.go`, "", `C:\work`, "api/a.go"},
		{"/work", "", "/work", "."},
	} {
		if got := Relative(c[0], c[1], c[2]); got != c[3] {
			t.Errorf("%q: got %q", c, got)
		}
	}
}
