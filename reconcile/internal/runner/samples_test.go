package runner_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// sample is a section of an archive under testdata, headed "command => what its output says".
// Those in recorded/ come from the real programs. Those in documented/ are written from the formats
// that the programs are known to print, and those in noise.txtar imitate what tests log.
type sample struct{ name, want, output string }

func samples(t testing.TB) (all []sample) {
	t.Helper()
	archives, _ := filepath.Glob("testdata/*/*.txtar")
	for _, name := range append(archives, "testdata/noise.txtar") {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			command, want, _ := strings.Cut(file.Name, " => ")
			all = append(all, sample{filepath.Base(name) + " " + command, want, strings.ReplaceAll(string(file.Data), "␛", "\x1b")})
		}
	}
	return all
}

// reading describes the tallies in an output or, if it has none, the verdicts.
func reading(output string) string {
	var said []string
	for _, tally := range runner.Tallies(output) {
		said = append(said, describe(tally))
	}
	if len(said) > 0 {
		return strings.Join(said, "; ")
	}
	for _, sign := range runner.Signs(output) {
		kind, result := runner.Kind("any"), "good"
		if len(sign.Kinds) > 0 {
			kind = sign.Kinds[0]
		}
		if sign.Failed {
			result = "bad"
		}
		said = append(said, fmt.Sprint(kind, " ", result))
	}
	if len(said) == 0 {
		return "nothing"
	}
	return strings.Join(slices.Compact(said), "; ")
}

func describe(tally runner.Tally) string {
	switch {
	case tally.Unclear && tally.Failed == 0:
		return "unclear"
	case tally.Empty():
		return "no tests"
	case tally.Uncounted && tally.Failed > 0:
		return "failed"
	case tally.Uncounted:
		return "passed"
	}
	return fmt.Sprintf("%d passed, %d failed, %d skipped", tally.Passed, tally.Failed, tally.Skipped)
}

// A runner may add a label in any release. Whichever row reads the line, it is then no pass.
func TestAnUnknownLabelIsNoPass(t *testing.T) {
	skips, tried := regexp.MustCompile(`(?i)([1-9]\d* )(skipped|pending|ignored)\b|\b(skipped|skip)(:? +[1-9])`), 0
	isPass := func(tally runner.Tally) bool { return tally.Passed > 0 && tally.Failed == 0 && !tally.Unclear }
	for _, s := range samples(t) {
		for line := range strings.Lines(s.output) {
			changed := skips.ReplaceAllString(line, "${1}mislaid${4}")
			if changed == line || !slices.ContainsFunc(runner.Tallies(line), isPass) {
				continue
			}
			if tried++; slices.ContainsFunc(runner.Tallies(changed), isPass) {
				t.Errorf("%s: %q is read as a pass", s.name, changed)
			}
		}
	}
	if tried < 10 {
		t.Errorf("only %d summaries were tried", tried)
	}
}

func TestSamples(t *testing.T) {
	eachLine := func(before, after string) func(string) string {
		return func(output string) string {
			return before + strings.ReplaceAll(strings.TrimSuffix(output, "\n"), "\n", after+"\n"+before) + after
		}
	}
	variants := map[string]func(string) string{
		"as printed":         eachLine("", ""),
		"CRLF":               eachLine("", "\r"),
		"trailing space":     eachLine("", "  \n"),
		"byte-order mark":    func(output string) string { return "\ufeff" + output },
		"coloured":           eachLine("\x1b[1;32m", "\x1b(B\x1b[m"),
		"under turbo":        eachLine("@shop/web:test: ", ""),
		"under pnpm -r":      eachLine("packages/web test: ", ""),
		"under lerna":        eachLine("@shop/web: ", ""),
		"under mise":         eachLine("[test] ", ""),
		"under a compose up": eachLine("web-1  | ", ""),
	}
	for _, s := range samples(t) {
		t.Run(s.name, func(t *testing.T) {
			for variant, rewrite := range variants {
				if strings.HasPrefix(variant, "under") && strings.Contains(s.name, "(no prefix)") {
					continue
				}
				if got := reading(rewrite(s.output)); got != s.want {
					t.Errorf("%s: read %q, want %q", variant, got, s.want)
				}
			}
		})
	}
}
