package gitint_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/diff"
)

func parsed(text string) string { return summary(diff.Parse(strings.NewReader(text))) }

func TestADiffFromGitGivesTheStagedChange(t *testing.T) {
	const change = oddNames + `seq 30 >long; seq 40 60 >'old name'; echo x >run; printf -- '-- sql\n\nend' >query; save Base
		git mv 'old name' 'né name'; echo 61 >>'né name'; (echo top; seq 30; echo end) >long; chmod +x run; ` +
		`printf '++ c\n\nend' >query; rm b
		printf 'PNG\000' >'lo go'; : >empty; for name in ./-rf 'a b' new?line quo* tab* ọ̀r*/*; do echo y >"$name"; done; git add -A; `
	for _, command := range []string{
		"git diff --cached", "git diff --cached -U0", "git diff --cached --binary", "git diff --cached --no-prefix",
		"git diff --cached --stat -p",
		"git diff --cached --color", "git diff --cached --src-prefix=before/ --dst-prefix=later_/",
		"git -c diff.mnemonicPrefix=true -c core.quotePath=false diff --cached",
		"git commit -qm Change -m '- a list' -m '@@ -1 +1 @@' -m 'Only in a: b'; git format-patch -1 --stdout >../patch; " +
			"git reset -q --soft HEAD^; cat ../patch",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			repo, diff := play(t, change+"("+command+`) >"$SEEN"`)
			if got, want := parsed(diff), summary(repo.Staged()); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}

func TestADiffFromDiff(t *testing.T) {
	const trees = `git init -q; mkdir -p old/src new/src; echo one >old/src/a; echo two >new/src/a; echo x >old/gone; ` +
		`echo y >new/fresh; printf '\000' >new/logo; `
	eachScenario(t, map[string]scenario{
		"two files": {`git init -q; echo one >a.orig; echo two >a; diff -u a.orig a >"$SEEN" || true`, editedA},
		"folders far apart": {
			`git init -q; mkdir -p x/y/old new; echo one >x/y/old/a; echo two >new/a; diff -ru "$PWD/x/y/old" new >"$SEEN" || true`,
			editedA,
		},
		"an emptied file": {`git init -q; echo one >a.orig; : >a; diff -u a.orig a >"$SEEN" || true`, "modified a [one] []"},
		"a folder named like a prefix": {
			`git init -q; mkdir b; echo x >b/f; git add b; git diff --cached --no-prefix >"$SEEN"`,
			"added b/f [] [x]",
		},
		"two folders": {
			trees + `diff -ruN old new >"$SEEN" || true`,
			"added fresh [] [y]\ndeleted gone [x] []\nmodified logo opaque\nmodified src/a [one] [two]",
		},
	}, func(_ *gitint.Repo, diff string) string { return parsed(diff) })
}

func TestASeriesGivesItsNetChange(t *testing.T) {
	const series = `git init -q; seq 100 >long; seq 200 230 >first; echo x >undone; echo old >remade; seq 300 330 >doomed; save Base; ` +
		`git tag base
		echo y >brief; echo one >grown; echo y >undone; git mv first second; rm remade; (seq 50; echo debug; seq 51 100) >long; save One
		git mv second third; git mv doomed moved; (seq 401 420; cat long) >new; mv new long; printf '\000' >logo; save Two
		rm brief moved; echo two >>grown; echo x >undone; echo 231 >>third; echo new >remade; grep -v debug long >new; mv new long; ` +
		`save Three
		`
	for _, command := range []string{
		"git format-patch --stdout base", "git format-patch --stdout -U0 base", "git log -p base..", "git log -p --reverse --stat base..",
		"git log -p --oneline --color base..", "git format-patch --stdout --attach --cover-letter base",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			repo, diff := play(t, series+command+` >"$SEEN"`)
			if got, want := parsed(diff), summary(repo.Between("base", "HEAD")); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}

const smallDiff = "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1,4 +1,4 @@ func f() {\n start\n\n-one\n+two\n \n"

func TestADiffAsPeopleSaveIt(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(smallDiff)
	for name, text := range map[string]string{
		"CRLF": strings.ReplaceAll(smallDiff, "\n", "\r\n"), "CR": strings.ReplaceAll(smallDiff, "\n", "\r"),
		"a byte-order mark": "\ufeff" + smallDiff, "UTF-16": wide,
		"blank lines around": "\n\n" + smallDiff + "\n\n", "trimmed": strings.TrimSpace(smallDiff),
		"spaces after headers": strings.ReplaceAll(smallDiff, "/a\n", "/a  \n"),
	} {
		if got := parsed(text); got != editedA {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestABrokenDiffIsRefused(t *testing.T) {
	const header = "--- a/a\n+++ b/a\n"
	for text, want := range map[string]string{
		"Some prose.\n":                                           "not a unified diff",
		"diff --git a/a b/a\n":                                    "line 1: the diff is cut off after a header",
		"Only in new: pkg\n" + header:                             "diff -ruN",
		"Common subdirectories: a/b and c/b\n":                    "diff -ruN",
		"*** a\n--- b\n***************\n":                         "line 3: this is diff's context or normal format",
		"Binary files a and b differ\n1,2c1\n":                    "line 2: this is diff's context or normal format",
		header + "@@ -1 +1 @@\n  [-x-]{+y+}\n":                    "--word-diff",
		strings.Repeat(header+"@@ -1 +1 @@\n-x\n+y\n", 2):         "do not follow one another",
		strings.Repeat(header+"@@ -999999999 +1 @@\n-x\n+y\n", 2): "too long",
		"diff --cc a\n":                                           "line 1: a merge's combined diff",
		"@@ -1 +1 @@\n-x\n+y\n":                                   "line 1: a hunk comes before any file header",
		header + "@@ -x +1 @@\n":                                  "line 3: malformed hunk header",
		header + "@@ -1,-1 +1 @@\n+x\n":                           "line 3: malformed hunk header",
		header + "@@ -1 +1,9 @@\n-x\n+y\n":                        "line 5: the diff is cut off",
		header + "@@ -1,2 +1,2 @@\n-x\n+y\ntext\n":                "line 6: the hunk is shorter",
		header + "@@ -1 +1 @@\n-x\n+y\n\n+z\n":                    "line 7: the hunk is longer",
		header + "@@ -1 +1 @@\n+x\n+y\n-z\n":                      "line 5: the hunk is longer",
		"--- \n+++ \n":                                            "names no file",
		header + strings.Repeat("\n", 5_000_000):                  "more than 5 million lines",
	} {
		if got := parsed(text); !strings.HasPrefix(got, "error: ") || !strings.Contains(got, want) {
			t.Errorf("%.60q: got %q, want %q", text, got, want)
		}
	}
}

func TestHunksKnowTheirPlace(t *testing.T) {
	body := "class Cart:\n    def total(self):\n" + strings.Repeat("        step()\n", 8)
	got := diff.Compare("cart.py", diff.Modified, []byte(body+"        return 1\n"), []byte("# @generated\n"+body+"        return 2\n"))
	if len(got.Hunks) != 2 || !got.Generated {
		t.Fatalf("got %+v", got)
	}
	if last := got.Hunks[1]; last.OldStart != 8 || last.NewStart != 9 || last.Scope != "class Cart: def total(self):" {
		t.Errorf("got %+v", last)
	}
}

func FuzzParseDiff(f *testing.F) {
	f.Add(smallDiff)
	f.Add("diff --git \"a/\\303\\251\" b/n\nrename from \"\\303\\251\"\nrename to n\nBinary files a/x and b/x differ\n")
	f.Add("--- /dev/null\t1970-01-01\n+++ new/x\n@@ -0,0 +1 @@\n+x\n\\ No newline at end of file\n-- \n2.39\n")
	f.Fuzz(func(t *testing.T, text string) {
		files, err := diff.Parse(strings.NewReader(text))
		for _, file := range files {
			if file.Path == "" || err != nil {
				t.Errorf("got %+v, %v", file, err)
			}
			for _, hunk := range file.Hunks {
				if slices.ContainsFunc(hunk.Lines, func(line string) bool { return strings.IndexAny(line, "+- ") != 0 }) {
					t.Errorf("a line has no mark: %q", hunk.Lines)
				}
			}
		}
	})
}

// FuzzCompare takes each word as a line. The hunks must turn the one content into the other.
func FuzzCompare(f *testing.F) {
	f.Add("a b c d e f g h i j k", "a B c d e f g h i j K l")
	f.Add("", "-- ++ @@")
	f.Add("x x x x x x x x x", "x x x x x x x x")
	f.Fuzz(func(t *testing.T, a, b string) {
		before, after := strings.Fields(a), strings.Fields(b)
		file := diff.Compare("f", diff.Modified, []byte(strings.Join(before, "\n")), []byte(strings.Join(after, "\n")))
		if file.Opaque || strings.Contains(a+b, "\ufeff") {
			t.Skip()
		}
		patched, next := []string{}, 0
		for _, hunk := range file.Hunks {
			patched, next = append(patched, before[next:hunk.OldStart-1]...), hunk.OldStart-1
			for _, line := range hunk.Lines {
				if line[0] != '-' {
					patched = append(patched, line[1:])
				}
				if line[0] != '+' {
					next++
				}
			}
		}
		if patched = append(patched, before[next:]...); !slices.Equal(patched, after) {
			t.Errorf("%+v gives %q, want %q", file.Hunks, patched, after)
		}
	})
}
