package journal

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/orunmila-dev/orunmila/capture"
)

func must(t *testing.T, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

func mail(id, body string) string {
	return `<!-- messenger: {"from":"bot","id":"` + id + `","replyTo":null,"to":"audit","ts":"2026-03-01T10:00:00.000Z"} -->` + "\n" + body + "\n<!-- /messenger -->\n\n"
}

// post is an inbox and the journal that reads it.
type post struct {
	*testing.T
	*ingester
}

func newPost(t *testing.T) post {
	dir := t.TempDir()
	inbox := filepath.Join(dir, "inbox.md")
	must(t, os.WriteFile(inbox, nil, 0o600))
	ingester, err := openIngester(capture.Store{Dir: filepath.Join(dir, "store")}, inbox)
	must(t, err)
	t.Cleanup(ingester.Close)
	return post{t, ingester}
}

// deliver sets the inbox's whole text, and returns "recorded rejected duplicates pending".
func (p post) deliver(text string) string {
	must(p.T, os.WriteFile(p.inbox, []byte(text), 0o600))
	pass, err := p.Pass()
	must(p.T, err)
	return fmt.Sprint(pass.Recorded, len(pass.Rejected), pass.Duplicates, pass.Pending)
}

func (p post) sources() (ids []string) {
	entries, err := p.store.Query(capture.Query{OldestFirst: true})
	must(p.T, err)
	for _, r := range entries {
		ids = append(ids, r.SourceID)
	}
	return ids
}

var mixedInbox = "# Inbox\n" + mail("a", `{"action":"Gate","other":1}`) + mail("b", "```json\n{}\n```") + mail("c", `{"status":"fine"}`) + mail("d", `{"model":7}`) +
	"<!-- messenger: {oops} -->\n{}\n<!-- /messenger -->\n" + mail("a", `{}`) + strings.Replace(mail("e", `{}`), "<!-- /messenger -->", "", 1) +
	"<!--messenger:" + strings.TrimPrefix(mail("f", `{}`), "<!-- messenger: ") + mail("g", `{}`)[:110]

func TestIngestSortsTheMail(t *testing.T) {
	for saved, text := range map[string]string{"clean": mixedInbox, "on Windows": "\ufeff" + strings.ReplaceAll(mixedInbox, "\n", "  \r\n")} {
		p := newPost(t)
		if first, second := p.deliver(text), p.deliver(text); first != "2 5 1 1" || second != "0 0 0 1" || !slices.Equal(p.sources(), []string{"a", "f"}) {
			t.Errorf("%s: %s, then %s, and recorded %q", saved, first, second, p.sources())
		}
	}
}

func TestAMessageWaitsUntilItIsWhole(t *testing.T) {
	p, text := newPost(t), mail("a", `{}`)+mail("b", `{"summary":"x"}`)
	for length := range len(text) {
		if counts := p.deliver(text[:length]); counts[2:5] != "0 0" {
			t.Fatalf("after %d bytes: %s", length, counts)
		}
	}
	if !slices.Equal(p.sources(), []string{"a", "b"}) {
		t.Errorf("recorded %q", p.sources())
	}
}

func TestAnInterruptedPassNeitherLosesNorRepeats(t *testing.T) {
	p, text := newPost(t), mail("a", `{}`)+mail("b", `{}`)+mail("c", `{}`)
	p.deliver(text)
	// It broke off within the last entry, before the head and the cursor were saved.
	days, _ := filepath.Glob(filepath.Join(p.store.Dir, "ledger", "journal", "*.jsonl"))
	info, err := os.Stat(days[0])
	must(t, errors.Join(err, os.Truncate(days[0], info.Size()-20), os.Remove(p.memory.path), os.Remove(strings.TrimSuffix(days[0], "jsonl")+"d/head")))
	if counts := p.deliver(text); counts != "1 0 2 0" || !slices.Equal(p.sources(), []string{"a", "b", "c"}) {
		t.Errorf("%s, and recorded %q", counts, p.sources())
	}
	if counts := p.deliver(mail("d", `{}`) + mail("b", `{}`)); counts != "1 0 1 0" {
		t.Errorf("after the inbox was rewritten: %s", counts)
	}
}

func entryAt(id, agent, at string) capture.Entry {
	recorded, _ := time.Parse(time.RFC3339, at)
	return capture.Entry{ID: id, Agent: agent, Action: "other", Status: "ok", Recorded: recorded, Time: recorded}
}

func exportTo(t *testing.T, v vaultFolder, entries ...capture.Entry) int {
	count, err := v.Export(capture.Store{Dir: filepath.Join(string(v), ".store")}, journalOf(entries), "digest")
	if err != nil {
		t.Error(err)
	}
	return count.Added
}

func journalOf(entries []capture.Entry) entrySource {
	return func(visit func(capture.Entry)) error {
		for _, r := range entries {
			visit(r)
		}
		return nil
	}
}

func TestAnExportLargerThanItsBuffers(t *testing.T) {
	const total = 3000
	var entries []capture.Entry
	for n := range total {
		r := entryAt(fmt.Sprint("rcp_", n), "a", "2026-03-01T10:00:00Z")
		r.Recorded, r.Summary = r.Recorded.Add(time.Duration(n*7%total)*time.Minute), strings.Repeat("words ", 200)
		entries = append(entries, r)
	}
	v := vaultFolder(filepath.Join(t.TempDir(), "new", "vault"))
	if first, second := exportTo(t, v, entries...), exportTo(t, v, entries...); first != total || second != 0 {
		t.Errorf("exported %d, and then %d", first, second)
	}
	if found, _ := v.Verify(); found.Lines != total || found.Flaws != nil {
		t.Errorf("found %+v", found)
	}
	inbox := filepath.Join(t.TempDir(), "inbox.md")
	for _, want := range []exported{{Added: total / 2}, {Added: total / 2, Had: total / 2}} {
		got, err := send(capture.Store{Dir: t.TempDir()}, inbox, journalOf(entries[:want.Added+want.Had]))
		if got != want || err != nil {
			t.Errorf("sent %+v, %v; want %+v", got, err, want)
		}
	}
}

func flawsOf(t *testing.T, v vaultFolder) (flaws []string) {
	found, err := v.Verify()
	must(t, err)
	for _, flaw := range found.Flaws {
		flaws = append(flaws, flaw.Message)
	}
	return flaws
}

func TestABlockOnTheWire(t *testing.T) {
	v, r := vaultFolder(t.TempDir()), entryAt("rcp_1", "bot", "2026-03-01T23:30:00-02:00")
	r.Model, r.Provider, r.DurationMS, r.Tokens.Output, r.Subject, r.Summary, r.Detail = "m", "p", 7.6, 3, "a`b", "x --> <!-- ![[y]]\nz", []byte(`1`)
	exportTo(t, v, r)
	data, _ := os.ReadFile(v.path("ledger", "2026-03-02.md"))
	want := `<!-- curtis-audit: {"action":"other","agent":"bot","durationMs":7.6,"id":"rcp_1","model":"m","provider":"p","recorded":"2026-03-02T01:30:00.000Z","schema":"audit.v1",` +
		`"seq":0,"status":"ok","subject":"a` + "`" + `b","summary":"x --\u003e \u003c!-- ![[y]] z","tokens":{"output":3},"ts":"2026-03-02T01:30:00.000Z"} -->` +
		"\n**other** · ok · `m` via p · 8ms · ? in / 3 out\nSubject: `a'b`\n\n" + `x --\> \\u003c!-- !\[\[y\]\] z` + "\n<!-- /curtis-audit -->\n\n"
	if !strings.HasPrefix(string(data), "# Audit ledger — 2026-03-02\n") || !strings.HasSuffix(string(data), want) {
		t.Errorf("got\n%s\nwant\n%s", data, want)
	}
}

func TestExportsAtOnceAndOutOfOrder(t *testing.T) {
	v := vaultFolder(t.TempDir())
	entries := []capture.Entry{entryAt("1", "a", "2026-03-01T10:00:00Z"), entryAt("2", "a", "2026-03-01T11:00:00Z"), entryAt("3", "a", "2026-03-02T10:00:00Z")}
	exportTo(t, v, entries[1])
	var exports sync.WaitGroup
	for range 4 {
		exports.Go(func() { exportTo(t, v, entries...) })
	}
	exports.Wait()
	if found, _ := v.Verify(); found.Lines != 3 || found.Flaws != nil {
		t.Errorf("found %+v", found)
	}
}

func TestAnExportThatBrokeOffIsFinished(t *testing.T) {
	v, entries := vaultFolder(t.TempDir()), []capture.Entry{entryAt("1", "a", "2026-03-01T10:00:00Z"), entryAt("2", "a", "2026-03-01T11:00:00Z")}
	exportTo(t, v, entries...)
	day := v.path("ledger", "2026-03-01.md")
	whole, _ := os.ReadFile(day)
	for length := 0; length < len(whole); length += 3 {
		must(t, errors.Join(os.WriteFile(day, whole[:length], 0o600), os.Remove(v.path("state.json"))))
		exportTo(t, v, entries...)
		data, _ := os.ReadFile(day)
		var ids []string
		for _, b := range readBlocks(data, ledgerMarker) {
			if e, _, err := parseVaultEntry(b); err == nil {
				ids = append(ids, fmt.Sprint(e.ID, ":", *e.Seq))
			}
		}
		if !slices.Equal(ids, []string{"1:0", "2:1"}) || !strings.HasPrefix(string(data), string(whole[:length])) {
			t.Fatalf("cut at %d, it holds %q:\n%s", length, ids, data)
		}
	}
}

func TestVerifyFindsDamageInAVault(t *testing.T) {
	block := func(id string, seq int64, at string) string {
		r := entryAt(id, "a", "2026-03-01T"+at+":00Z")
		return frame(ledgerMarker, oneLine(vaultEntryOf(r, seq, r.Recorded)), "text")
	}
	first, second, third := block("1", 0, "10:00"), block("2", 1, "11:00"), block("3", 2, "12:00")
	for want, text := range map[string]string{
		"sequence gap":            first + third,
		"out of order":            second + first,
		"repeated id":             first + block("1", 1, "11:00"),
		"repeated seq":            first + block("2", 0, "11:00"),
		"malformed block: status": strings.Replace(first, `"ok"`, `"fine"`, 1),
		"malformed block: it has": first + second[:len(second)-10],
	} {
		v := vaultFolder(t.TempDir())
		must(t, appendTo(v.path("ledger", "2026-03-01.md"), text))
		must(t, appendTo(v.path("ledger", "notes.md"), text))
		if flaws := flawsOf(t, v); len(flaws) != 1 || !strings.HasPrefix(flaws[0], want) {
			t.Errorf("found %q, want %s", flaws, want)
		}
	}
}

func TestDigestCountsByUTCDayAndListsTheNewestErrors(t *testing.T) {
	d := newDigest(time.Time{}, time.Time{})
	for _, hour := range []int{5, 23, 0, 9, 1, 22, 2, 3, 21, 4, 6, 7} {
		r := entryAt(fmt.Sprint("at", hour), "a", fmt.Sprintf("2026-03-01T%02d:00:00-03:00", hour))
		r.Status = "error"
		d.Add(r)
	}
	page := d.Markdown(func(text string) string { return text })
	if !strings.Contains(page, "| 2026-03-01 | 9 |") || !strings.Contains(page, "| 2026-03-02 | 3 |") || strings.Contains(page, "`at1`") ||
		strings.Count(page, "`at2`") != 2 || strings.Index(page, "`at23`") > strings.Index(page, "`at22`") {
		t.Error(page)
	}
}

// FuzzInbox checks that no text before a message can keep it from arriving, and that no summary can break its frame.
func FuzzInbox(f *testing.F) {
	f.Add(mixedInbox, "a --> b")
	f.Add("<!-- messenger: {", "<!--> <!-- /messenger --> <!-- messenger: --->")
	f.Fuzz(func(t *testing.T, before, summary string) {
		r := entryAt("1", "a", "2026-03-01T10:00:00Z")
		r.Summary = string([]rune(summary))
		text := before + mending([]byte(before), readBlocks([]byte(before), inboxMarker), inboxMarker) + messageOf(r)
		var last message
		for _, b := range readBlocks([]byte(text), inboxMarker) {
			last = readMessage(b)
		}
		if last.problem != nil || last.id != messageID("1") || last.entry.Summary != flat(r.Summary) {
			t.Errorf("read %+v from %q", last, text)
		}
	})
}
