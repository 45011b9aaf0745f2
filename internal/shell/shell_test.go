package shell

import (
	"runtime"
	"slices"
	"strings"
	"testing"
)

// outline writes each step as its words, with "!" if it decides the line's status, its folder in brackets and its outputs.
func outline(steps []Step) string {
	var parts []string
	for _, step := range steps {
		text := strings.Join(step.Args, " ")
		if step.Decides {
			text += "!"
		}
		if step.Dir != "" {
			text += " [" + step.Dir + "]"
		}
		for _, output := range step.Outputs {
			text += " >" + output
		}
		if step.Program() != "cd" && step.Program() != "set" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "; ")
}

func TestParseFindsProgramsAndWhoseStatusCounts(t *testing.T) {
	for line, want := range map[string]string{
		"pytest -q":                          "pytest -q!",
		"pytest | tail -3":                   "pytest; tail -3!",
		"set -o pipefail; pytest | tail -3":  "pytest!; tail -3!",
		"pytest || true":                     "pytest; true",
		"pytest; echo done":                  "pytest; echo done!",
		"ruff check && pytest":               "ruff check!; pytest!",
		"cd api && go test ./...":            "go test ./...! [api]",
		"(cd api && make); make":             "make [api]; make!",
		"CI=1 timeout -k 5 60 uv run pytest": "pytest!",
		"python3 -m pytest":                  "pytest!",
		"mise exec node@22 -- npx jest":      "jest!",
		"bash -lc 'npm test'":                "npm test!",
		"pytest > out.log 2>&1":              "pytest! >out.log",
		"pytest 2>/dev/null":                 "pytest!",
		"echo 'pytest && rm -rf x'":          "echo pytest && rm -rf x!",
	} {
		if steps, ok := Parse(line); !ok || outline(steps) != want {
			t.Errorf("%s: got %q, want %q", line, outline(steps), want)
		}
	}
}

func TestParseKeepsAHeredocAsText(t *testing.T) {
	steps, _ := Parse("cat > a.sh <<'EOF'\npytest\nEOF")
	if len(steps) != 1 || steps[0].Printed() != "pytest\n" {
		t.Errorf("got %+v", steps)
	}
}

func TestParseRefusesWhatItCannotRead(t *testing.T) {
	for _, line := range []string{"echo 'open", strings.Repeat("(", 100_000), strings.Repeat("a ", longestLine)} {
		if _, ok := Parse(line); ok {
			t.Errorf("%.20q was read", line)
		}
	}
}

func TestALongLineKeepsItsEnd(t *testing.T) {
	steps, ok := Parse("touch a && " + strings.Repeat("true && ", 10_000) + "pytest")
	if !ok || len(steps) != mostSteps || !steps[0].MayWrite() {
		t.Fatalf("got %d steps, %v", len(steps), ok)
	}
	if last := steps[mostSteps-1]; last.Program() != "pytest" || !last.Decides || slices.Max(last.After) != mostSteps-2 {
		t.Errorf("got %+v", last)
	}
}

func TestMemoryGrowsWithALinesLengthOnly(t *testing.T) {
	const n, mostPerByte = 10_000, 2000
	for _, line := range []string{
		strings.Repeat("make && ", n) + "make", "set -e; " + strings.Repeat("make; ", n), strings.Repeat("cd src; ", n),
		"{ " + strings.Repeat("a; ", n) + "} " + strings.Repeat(">b ", n), "a=" + strings.Repeat("x", 4000) + "; echo " + strings.Repeat("$a", n),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		Parse(line)
		runtime.ReadMemStats(&after)
		if perByte := int(after.TotalAlloc-before.TotalAlloc) / len(line); perByte > mostPerByte {
			t.Errorf("%.20q takes %d bytes for each of its own", line, perByte)
		}
	}
}

func TestMayWrite(t *testing.T) {
	for line, want := range map[string]bool{
		"ls && git status | head": false, "sed -n 1,5p a.go": false, "find . -name x": false,
		"sed -i s/a/b/ a.go": true, "echo a > b": true, "find . -delete": true, "make": true, "echo 'open": true,
		"find . -exec grep -l old {} +": false, "find . -execdir sed -i s/a/b/ {} +": true, "fd -e go -x gofmt -w": true, "find . -exec wc {} + -delete": true,
	} {
		if MayWrite(line) != want {
			t.Errorf("%s: want %v", line, want)
		}
	}
}
