package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// session is a file in a ledger of its own.
type session struct {
	*testing.T
	dir, path string
}

var testHeader = Header{ID: "s1", Agent: "generic", Root: "/shop"}

func sessionIn(t *testing.T, dir string) session {
	return session{t, dir, Path(filepath.Join(dir, "shop-1"), testHeader.Agent, testHeader.ID)}
}

func newSession(t *testing.T, texts ...string) session {
	s := sessionIn(t, filepath.Join(t.TempDir(), "ledger"))
	s.say(texts...)
	return s
}

func (s session) must(err error) {
	if s.Helper(); err != nil {
		s.Fatal(err)
	}
}

func (s session) say(texts ...string) {
	for _, text := range texts {
		s.must(Append(s.path, testHeader, event.Event{Kind: event.Message, Text: text}))
	}
}

// texts reads the session back, with "gap" for each gap.
func (s session) texts() (texts []string) {
	events, _, err := Read(s.path, Whole)
	s.must(err)
	for _, e := range events {
		if texts = append(texts, e.Text+e.Output); e.Kind == event.Gap {
			texts[len(texts)-1] = "gap"
		}
	}
	return texts
}

func (s session) wantTexts(want ...string) {
	if s.Helper(); !slices.Equal(s.texts(), want) {
		s.Errorf("read %q, want %q", s.texts(), want)
	}
}

// damage returns the flaws that nothing explains, as "LINE message".
func (s session) damage() (flaws []string) {
	v, err := Verify(s.dir)
	s.must(err)
	for _, flaw := range v.Flaws {
		if !flaw.Explained {
			flaws = append(flaws, fmt.Sprint(flaw.Line, " ", flaw.Message))
		}
	}
	return flaws
}

func (s session) wantWhole() {
	if s.Helper(); s.damage() != nil {
		s.Errorf("verify found %q", s.damage())
	}
}

func (s session) bytes() []byte {
	data, err := os.ReadFile(s.path)
	s.must(err)
	return data
}

func TestEventsComeBackAsTheyWentIn(t *testing.T) {
	s, at := newSession(t), time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)
	want := []event.Event{
		{Kind: event.Prompt, Time: at, Text: "private ask"},
		{
			Kind:    event.Write,
			Time:    at,
			CallID:  "c1",
			Target:  "a.go",
			Changes: []diff.File{diff.Compare("a.go", diff.Added, nil, []byte("private line\n"))},
		},
		{Kind: event.Network, Time: at, Target: "https://private@example.com/?q=private", Output: "private page"},
	}
	s.must(Append(s.path, testHeader, want...))
	for i := range want {
		want[i].Clean = true
	}
	if got, whole, err := Read(s.path, Whole); err != nil || !whole || !reflect.DeepEqual(got, want) {
		t.Errorf("read %+v, %v", got, err)
	}
	if bytes.Contains(s.bytes(), []byte("private")) {
		t.Errorf("content is in the lines:\n%s", s.bytes())
	}
	if got, whole, _ := Read(s.path, 400); whole || len(got) != 1 {
		t.Errorf("a short look-back gave %d events, whole: %v", len(got), whole)
	}
}

func TestContentsOfEverySizeComeBack(t *testing.T) {
	var texts []string
	for i, size := range []int{1, 20_000, 20_000, 1, 100_000, 1, 1} {
		texts = append(texts, strings.Repeat(fmt.Sprint(i), size))
	}
	s := newSession(t, texts...)
	if s.wantWhole(); !slices.Equal(s.texts(), texts) {
		t.Errorf("read %.9q", s.texts())
	}
}

func TestAnIDCannotLeadElsewhere(t *testing.T) {
	for _, id := range []string{"../../x", "/etc/passwd", `a\b`, "", "a/b", strings.Repeat("a", 300)} {
		if path := Path("group", "generic", id); filepath.Dir(path) != "group" || len(path) > 120 {
			t.Errorf("%q is kept in %s", id, path)
		}
	}
}

func TestVerifyFindsTampering(t *testing.T) {
	edit := func(line string) string { return strings.Replace(line, "message", "prompt", 1) }
	for name, c := range map[string]struct {
		change func(l []string) []string
		want   string
	}{
		"edited":       {func(l []string) []string { l[2] = edit(l[2]); return l }, "3 edited"},
		"last edited":  {func(l []string) []string { l[4] = edit(l[4]); return l }, "5 edited"},
		"removed":      {func(l []string) []string { return slices.Delete(l, 2, 3) }, "3 sequence gap"},
		"first gone":   {func(l []string) []string { return l[1:] }, "1 sequence gap"},
		"last removed": {func(l []string) []string { return l[:4] }, "5 "},
		"emptied":      {func([]string) []string { return nil }, "1 "},
		"reordered":    {func(l []string) []string { l[2], l[3] = l[3], l[2]; return l }, "3 sequence gap"},
		"repeated":     {func(l []string) []string { return slices.Insert(l, 2, l[2]) }, "4 out of order"},
		"junk":         {func(l []string) []string { return slices.Insert(l, 2, "hello\n") }, "3 malformed"},
		"cut":          {func(l []string) []string { l[2] = l[2][:40] + "\n"; return l }, "3 cut short"},
		"last cut":     {func(l []string) []string { l[4] = l[4][:40]; return l }, "5 cut short"},
	} {
		s := newSession(t, "a", "b", "c", "d")
		s.must(os.WriteFile(s.path, []byte(strings.Join(c.change(slices.Collect(strings.Lines(string(s.bytes())))), "")), 0o600))
		for _, when := range []string{"at once", "after more was written"} {
			if damage := s.damage(); len(damage) == 0 || len(damage) > 2 || !strings.HasPrefix(damage[0], c.want) {
				t.Errorf("%s, %s: found %q, want %q", name, when, damage, c.want)
			}
			s.say("e", "f")
		}
	}
}

func TestAlteredContentIsDamageAndAGap(t *testing.T) {
	s := newSession(t, "2 failed", "done")
	sidecar := turnSidecars(s.path)[0]
	data, _ := os.ReadFile(sidecar)
	s.must(os.WriteFile(sidecar, bytes.Replace(data, []byte("failed"), []byte("passed"), 1), 0o600))
	s.wantTexts("", "gap", "done")
	if damage := s.damage(); len(damage) != 1 || !strings.HasPrefix(damage[0], "2 its content") {
		t.Errorf("found %q", damage)
	}
}

func TestLineEndingsAndBlankLinesAreNoDamage(t *testing.T) {
	s := newSession(t, "a", "b")
	s.must(os.WriteFile(s.path, bytes.ReplaceAll(s.bytes(), []byte("\n"), []byte(" \r\n\r\n")), 0o600))
	s.say("c")
	s.wantTexts("a", "b", "c")
	s.wantWhole()
}

func TestARepeatedEntryIsFound(t *testing.T) {
	s := newSession(t)
	for range 2 {
		s.must(extend(s.path, &testHeader, func(c *chain) error { return c.add(Line{Entry: &Entry{ID: "rcp_1"}}) }))
	}
	if damage := s.damage(); !slices.Equal(damage, []string{`3 repeated id "rcp_1"`}) {
		t.Errorf("found %q", damage)
	}
}

func TestOneInvalidEntryStopsThemAll(t *testing.T) {
	s := newSession(t)
	tooDeep := []byte(strings.Repeat("[", 9999) + strings.Repeat("]", 9999))
	for field, bad := range map[string]Entry{"agent": {Agent: "a b"}, "action": {Agent: "a", Action: "-x"},
		"detail": {Agent: "a", Detail: tooDeep},
		"tokens": {Agent: "a", Tokens: Tokens{Output: -1}}, "summary": {Agent: "a", Summary: strings.Repeat("x", MaxEntry+1)}} {
		if _, err := AppendEntries(s.dir, []Entry{{Agent: "good"}, bad}); err == nil || !strings.HasPrefix(err.Error(), field) ||
			exists(s.dir) {
			t.Errorf("%s: %v", field, err)
		}
	}
}

func TestASealStandsForAllBeforeIt(t *testing.T) {
	s := newSession(t, "a")
	count := func(events []event.Event, _ bool) (string, error) { return fmt.Sprint("kept ", len(events)), nil }
	s.must(Append(s.path, testHeader, event.Event{Kind: event.Ack, Text: "reason"}))
	if err := Replace(s.path, 1, func([]event.Event, bool) (string, error) { return "", errors.New("no") }); err == nil ||
		!HoldsContent(s.path) {
		t.Fatalf("content was given up for nothing: %v", err)
	}
	s.must(Replace(s.path, 1, count))
	s.must(Replace(s.path, 1, count))
	s.say("b")
	s.wantTexts("reason", "kept 2", "b")
	s.must(Replace(s.path, Whole/8, count))
	s.wantTexts("reason", "kept 2", "kept 3")
	if s.wantWhole(); HoldsContent(s.path) {
		t.Error("a sidecar is left")
	}
}

func TestAPrunedSessionCanBeResumed(t *testing.T) {
	s := newSession(t, "a")
	s.must(Remove(s.path))
	s.wantWhole()
	s.say("b")
	s.wantTexts("b")
	s.wantWhole()
}

func FuzzSessionFile(f *testing.F) {
	f.Add(
		[]byte(
			`{"v":1,"seq":0,"part":0,"session":{"id":"s"}}` + "\n" +
				`{"v":1,"seq":1,"event":{"kind":"write","changes":[{}]},"content":{"offset":-1,"size":9}}`,
		),
	)
	f.Add([]byte(`{"v":1,"seq":2,"seal":{},"content":{"size":1}}` + "\n" + `{"v":1,"se`))
	f.Fuzz(func(t *testing.T, data []byte) {
		s := newSession(t, "a")
		s.must(os.WriteFile(s.path, data, 0o600))
		if _, err := Verify(s.dir); errors.Is(err, ErrNewer) {
			return
		}
		s.say("new")
		if texts := s.texts(); texts[len(texts)-1] != "new" {
			t.Errorf("read %q", texts)
		}
	})
}
