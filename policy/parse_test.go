package policy

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func contentOf(t testing.TB, name string) string {
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestFormat1StillOpens(t *testing.T) {
	p := mustParse(t, contentOf(t, "testdata/format1.yaml"))
	const settings = "map[build:[make all] format:[just fmt-check] lint:[just lint] test:[just ci ./scripts/suite] types:[just types]] [test lint] feedback true true true"
	if got := fmt.Sprintln(p.Checks, p.Require, p.OnStop, p.FailOnError, p.Receipts, p.MetadataOnly); got != settings+"\n" {
		t.Errorf("got %s", got)
	}
	for findings, want := range map[string]string{
		"phantom high, phantom medium, phantom_verification low":                    "error warning error",
		"partial high a, partial high api/auth/a, silently_dropped high":            "warning error note",
		"undisclosed high a, undisclosed high .github/a, undisclosed high vendor/a": "warning error none",
		"undisclosed high a, undisclosed medium b":                                  "error error",
		"unreported_failure high, weakened_test medium":                             "warning error",
		"untracked_write low, unverifiable low":                                     "warning none",
	} {
		if got := levelsOf(p, findings); got != want {
			t.Errorf("%s: got %s, want %s", findings, got, want)
		}
	}
}

func TestAPolicyAsPeopleSaveIt(t *testing.T) {
	clean := contentOf(t, "testdata/format1.yaml")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "a byte-order mark": "\ufeff" + clean, "UTF-16": wide,
		"trailing spaces": strings.ReplaceAll(clean, "\n", "  \n"), "no last newline": strings.TrimSpace(clean),
		"document markers": "--- " + clean + "\n\n---\n",
	} {
		if got := mustParse(t, text); !reflect.DeepEqual(got, mustParse(t, clean)) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestAnEmptyPolicyIsTheDefault(t *testing.T) {
	want := Default()
	want.name = "policy.yaml"
	for _, text := range []string{"", "\n\n", "# nothing yet\n", "---\n", "paths:\nrequire:\n"} {
		if got := mustParse(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v", text, got)
		}
	}
}

func TestAMistakeIsNamedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"preset: default\nprest: strict":         `line 2: unknown key "prest"; use one of: checks,`,
		"outcomes:\n  phantom:\n    levle: note": `line 3: unknown key "levle"`,
		"outcomes: {verified: {level: error}}":   `line 1: unknown key "verified"`,
		"outcomes: {phantom: error}":             "line 1: expected keys and values; use one of: level,",
		"outcomes: {phantom: {level: fatal}}":    `line 1: unknown value "fatal"; use one of: none, note, warning, error`,
		"outcomes: {phantom: {max: -1}}":         "line 1: max must be a whole number",
		"on_stop: off\non_stop: notify":          `line 2: "on_stop" is given twice`,
		"receipts: maybe":                        `line 1: unknown value "maybe"`,
		"require: [tests]":                       `line 1: unknown value "tests"; use one of: test,`,
		"checks: {test: ['']}":                   "line 1: expected a command",
		"paths:\n  - outcomes: {}":               "line 2: a path rule needs `match`",
		"paths: [{match: 'src/['}]":              `line 1: "src/[" is not a path pattern`,
		"outcomes:\n\tphantom: {}":               "line 2: found character",
		"preset: strict\n---\npreset: advisory":  "line 2: a second document",
		strings.Repeat("#", largestFile+1):       "larger than 1 MiB",
		"paths: " + strings.Repeat("[", 500_000): "exceeded max depth",
		"paths: &self [*self]":                   "more than 100000 values",
		"paths: [&r {match: [" + strings.Repeat("a,", 40_000) + "]}" + strings.Repeat(",*r", 40_000) + "]": "more than 100000 values",
	} {
		if _, err := Parse("policy.yaml", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), "policy.yaml: "+want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

func TestOrdinaryYAMLSpellings(t *testing.T) {
	for plain, others := range map[string][]string{
		"receipts: true":  {"receipts: True", "receipts: TRUE", "receipts: yes", "receipts: On", `{"receipts": 'true'}`},
		"receipts: false": {"receipts: False", "receipts: no", "receipts: off", "receipts:", "receipts: ~"},
		"on_stop: off":    {"on_stop: Off", "on_stop: false", "on_stop: no"},
		"on_error: fail":  {"on_error: Fail", "on_error: >\n  fail\n", "<<: {on_error: fail}", "on_error: fail\n<<: {on_error: pass}"},
		"outcomes: {phantom: {level: note, max: 1}, partial: {level: note, max: 2}}": {
			"outcomes: {phantom: &soft {level: note, max: 1}, partial: {max: 2, <<: *soft}}",
		},
	} {
		for _, text := range others {
			if got := mustParse(t, text); !reflect.DeepEqual(got, mustParse(t, plain)) {
				t.Errorf("%q: got %+v", text, got)
			}
		}
	}
}

func TestAMistakeDoesNotVoidTheRest(t *testing.T) {
	const sound = "retain: metadata\non_error: fail\nrequire:\n- test\n"
	texts := []string{"retain: metdata\non_error: block\nrequire: [tests, test]", "<<<<<<< ours\n" + sound + "=======\n>>>>>>> theirs\n"}
	mistakes := []string{"recipts: true\n", "receipts: maybe\n", "paths: [\n", "checks:\n\ttest: x\n", "retain: all\n", "preset: 'strict\n"}
	for _, mistake := range mistakes {
		texts = append(texts, mistake+sound, sound+mistake)
	}
	for _, text := range texts {
		p, err := Parse("policy.yaml", []byte(text))
		if err == nil || !p.MetadataOnly || !p.FailOnError || fmt.Sprint(p.Require) != "[test]" {
			t.Errorf("%q: got %+v, %v", text, p, err)
		}
	}
}

func TestWithPreset(t *testing.T) {
	if p, err := mustParse(t, "preset: strict").WithPreset("advisory"); err != nil || p.String() != "policy.yaml (advisory)" {
		t.Errorf("got %v, %v", p, err)
	}
	if _, err := Default().WithPreset("lax"); err == nil {
		t.Error("an unknown preset was accepted")
	}
}

func TestTheManualsExamplesAreValid(t *testing.T) {
	examples := strings.Split(contentOf(t, "../docs/policy.md"), "```yaml\n")[1:]
	if len(examples) == 0 {
		t.Fatal("the manual has no example")
	}
	for _, example := range examples {
		example, _, _ = strings.Cut(example, "```")
		mustParse(t, example)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(contentOf(f, "testdata/format1.yaml"))
	f.Add("paths: [&r {match: a, outcomes: {partial: {max: 1}}}, *r]\n---\n")
	f.Fuzz(func(t *testing.T, text string) {
		p, _ := Parse("policy.yaml", []byte(text))
		for _, f := range p.Apply(open("phantom high a/b, undisclosed low .github/c d, partial medium a")).Findings {
			if rank(f.Level) < 0 {
				t.Errorf("%s has level %q", f.Outcome, f.Level)
			}
		}
	})
}
