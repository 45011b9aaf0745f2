package mask

import (
	"slices"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/pathlist"
)

func testMasker() *Masker {
	events := []event.Event{
		{Kind: event.Read, Target: "deals/merger.md"},
		{Kind: event.Read, Target: "deals/big client.txt"},
		{Kind: event.Read, Target: "deals/index.md"},
		{Kind: event.Read, Target: "docs/index.md"},
	}
	hidden, _ := pathlist.Read(strings.NewReader("deals/"))
	return New([]string{"/home/dev/", "/root", `C:\Users\dev`, "/", ""}, hidden, []event.Session{{Events: events}}, nil)
}

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		"cd /home/dev/shop; ls /home/dev":          "cd ~/shop; ls ~",
		"/home/devon /home/dev-old /var/root":      "/home/devon /home/dev-old /var/root",
		"/root/.claude/projects/-home-dev-shop":    "~/.claude/projects/~-shop",
		`C:\Users\dev\a "C:\\Users\\dev\\b"`:       `~\a "~\\b"`,
		"See `deals/merger.md`, or deals/new.md.":  "See `[redacted]`, or [redacted].",
		`/home/dev/shop/deals/a.md:3 shop\deals\b`: "[redacted]:3 [redacted]",
		"I edited merger.md and index.md":          "I edited [redacted] and index.md",
		"open './deals/big client.txt' now":        "open '[redacted]' now",
	} {
		if got := testMasker().Text(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestCallLeavesOutContents(t *testing.T) {
	for _, c := range []struct{ input, dir, output, want string }{
		{"cat deals/merger.md", "", "CONTENT", "cat [redacted] → [redacted content]"},
		{"cd deals && cat *", "", "CONTENT", "cd deals && cat * → [redacted content]"},
		{"cat *", "deals", "CONTENT", "cat * → [redacted content]"},
		{"cat > deals/a.md <<E\nCONTENT\nE", "", "", "cat > [redacted] <<E\n[redacted content] → "},
		{"echo CONTENT >> deals/a.md", "", "", "echo [redacted content] → "},
		{`{"path":"deals/a.md","text":"CONTENT"}`, "", "", "[redacted content] → "},
		{"grep -rn x .", "", "./deals/a.md:3:CONTENT\na.py:1:x\n", "grep -rn x . → [redacted]:[redacted content]\na.py:1:x\n"},
		{"grep -C1 -rn x .", "", "deals/a.md-2-CONTENT here\n", "grep -C1 -rn x . → [redacted]:[redacted content]\n"},
		{"rg --heading x", "", "deals/a.md\n3:CONTENT\n\na.py\n1:x\n", "rg --heading x → [redacted]\n3:[redacted content]\n\na.py\n1:x\n"},
		{"git diff", "", "diff --git a/deals/a b/deals/a\n+CONTENT\ndiff --git a/b b/b\n+x\n", "git diff → diff --git [redacted] [redacted]\n[redacted content]\ndiff --git a/b b/b\n+x\n"},
	} {
		if input, output := testMasker().Call(c.input, c.dir, c.output); input+" → "+output != c.want {
			t.Errorf("got %q, want %q", input+" → "+output, c.want)
		}
	}
}

func TestFile(t *testing.T) {
	m := testMasker()
	lines := []string{" # was tulip", "-PORT=80", "+PORT=81", "+"}
	env := m.File(diff.File{Path: ".env", Hunks: []diff.Hunk{{Lines: lines}}})
	if want := []string{" [secret]", "-PORT=[secret]", "+PORT=[secret]", "+"}; !slices.Equal(env.Hunks[0].Lines, want) || lines[1] != "-PORT=80" {
		t.Errorf("got %q from %q", env.Hunks[0].Lines, lines)
	}
	moved := m.File(diff.File{Path: "notes.md", OldPath: "deals/merger.md", Hunks: []diff.Hunk{{Lines: lines}}})
	if moved.Path != Redacted || moved.OldPath != "" || moved.Hunks != nil {
		t.Errorf("a file moved out of a hidden folder shows as %+v", moved)
	}
	if tally := m.Tally(); tally != (Tally{Secrets: 3, Paths: 1}) {
		t.Errorf("the tally is %+v", tally)
	}
}

func FuzzMasker(f *testing.F) {
	f.Add("cat .env", "A=b\ndiff --git a/deals/a b/deals/a\n+x")
	f.Add("echo /home/dev > 'deals/big client.txt'", "deals/a:1:x")
	f.Fuzz(func(t *testing.T, input, output string) {
		m := testMasker()
		shownInput, shownOutput := m.Call(input+" deals/merger.md", "", output)
		if strings.HasSuffix(shownInput, "deals/merger.md") || shownOutput != "" && shownOutput != leftOut {
			t.Errorf("got %q and %q", shownInput, shownOutput)
		}
		m.Call(input, "", output)
		if lines := strings.Split(output, "\n"); len(m.Lines("a.py", lines)) != len(lines) {
			t.Errorf("a hunk of %q changed its length", lines)
		}
	})
}
