package reconcile

import (
	"bytes"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/gitint"
)

func sourceEdit(path, before, after string) []gitint.File {
	return []gitint.File{gitint.Compare(path, gitint.Modified, []byte(before), []byte(after))}
}

var (
	rateChange = sourceEdit("tax.py", "CAP = 90\nRATE = 20\n", "CAP = 90\nRATE = 21\n")
	feeChange  = sourceEdit("fee.py", "FEE = 2\n", "FEE = 3\n")
	passingRun = Run{Kind: "test", Result: "passed", Passed: 3}
	failingRun = Run{Kind: "test", Result: "failed", Passed: 2, Failed: 1}
)

func receipted(name string, files []gitint.File, runs ...Run) Commit {
	_, trailer, _ := Result{Files: files, Runs: runs}.Receipt(nil, strings.TrimSpace)
	return Commit{Name: name, Message: "Work\n\n" + trailer + "\n", Files: files}
}

// judgeOnReceipts judges a description of the commits. merged is what merges changed besides.
func judgeOnReceipts(t *testing.T, text string, commits []Commit, receipts map[string][]byte, merged ...gitint.File) Result {
	t.Helper()
	change := &Change{Name: "the change", Files: merged}
	for _, c := range commits {
		change.Files = append(change.Files, c.Files...)
	}
	result, err := Reconcile(Input{Change: change, Commits: commits, Receipts: receipts, Descriptions: []Description{{Name: "the description", Text: "WIP\n\n" + text}}})
	result.Findings = slices.DeleteFunc(result.Findings, func(f Finding) bool { return f.Quote == "WIP" })
	if err != nil || len(result.Findings) == 0 {
		t.Fatalf("%d findings, error %v", len(result.Findings), err)
	}
	return result
}

func TestTrailersAsEvidence(t *testing.T) {
	green, subset := receipted("first", rateChange, passingRun), Run{Kind: "test", Result: "passed", Passed: 3, Subset: true}
	squash := func(last Commit) []Commit {
		message := strings.ReplaceAll("\n"+green.Message+last.Message, "\n", "\r\n    ")
		return []Commit{{Name: "squash", Message: message, Files: slices.Concat(rateChange, feeChange)}}
	}
	for name, c := range map[string]struct {
		text    string
		commits []Commit
		merged  []gitint.File
		want    string
	}{
		"passed":             {"All tests pass.", []Commit{green}, nil, "verified receipt_passed high"},
		"failed":             {"All tests pass.", []Commit{receipted("first", rateChange, failingRun)}, nil, "phantom_verification run_failed high"},
		"failed, then fixed": {"All tests pass.", []Commit{receipted("first", rateChange, failingRun), receipted("second", feeChange, passingRun)}, nil, "verified receipt_passed high"},
		"failed, then other": {"All tests pass.", []Commit{receipted("first", rateChange, failingRun), {Files: feeChange}}, nil, "phantom_verification stale_run medium"},
		"no tests":           {"All tests pass.", []Commit{receipted("first", rateChange, Run{Kind: "test", Result: "no_tests"})}, nil, "phantom_verification no_tests_ran high"},
		"another kind":       {"The linter passes.", []Commit{green}, nil, "unverifiable not_in_receipts low"},
		"a part":             {"All tests pass.", []Commit{receipted("first", rateChange, subset)}, nil, "unverifiable subset_only low"},
		"docs since":         {"All tests pass.", []Commit{green, {Files: sourceEdit("README.md", "a\n", "b\n")}}, nil, "verified receipt_passed high"},
		"a comment since":    {"All tests pass.", []Commit{green, {Files: sourceEdit("fee.py", "# a\n", "# b\n")}}, nil, "verified receipt_passed high"},
		"code with no run":   {"All tests pass.", []Commit{green, receipted("second", feeChange)}, nil, "phantom_verification stale_run medium"},
		"copied trailer":     {"All tests pass.", []Commit{{Message: green.Message, Files: feeChange}}, nil, "phantom_verification stale_run medium"},
		"clean merge":        {"All tests pass.", []Commit{green, {Merge: true}}, nil, "verified receipt_passed high"},
		"code in a merge":    {"All tests pass.", []Commit{green, {Merge: true}}, feeChange, "phantom_verification stale_run medium"},
		"squash":             {"All tests pass.", squash(receipted("second", feeChange, passingRun)), nil, "verified receipt_passed high"},
		"squash with no run": {"All tests pass.", squash(receipted("second", feeChange)), nil, "phantom_verification stale_run medium"},
		"fixup":              {"All tests pass.", squash(Commit{}), nil, "phantom_verification stale_run medium"},
	} {
		f := judgeOnReceipts(t, c.text, c.commits, nil, c.merged...).Findings[0]
		if got := string(f.Outcome) + " " + f.Reason + " " + string(f.Confidence); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestBadReceiptsAreNamedAndNotUsed(t *testing.T) {
	for content, want := range map[string]string{
		`[1]`:                       "not a receipt",
		`{"format":2}`:              "has format 2",
		`{"format":1,"code":"xyz"}`: "digest of the code is not valid",
		`{"format":1,"runs":[{"kind":"test","result":"passed","passed":-1}]}`:                             "runs are not valid",
		`{"format":1,"findings":[{"id":"abcdef","outcome":"verified","reason":"a","confidence":"high"}]}`: "findings are not valid",
		`{"format":1}` + strings.Repeat(" ", largestReceipt):                                              "larger than 64 KiB",
		"": "does not match its id",
	} {
		id := receiptID([]byte(content))
		if content == "" {
			content = `{"format":1}`
		}
		commits := []Commit{{Message: trailerKey + ": v1 " + id + " code=00000000:00000000", Files: rateChange}}
		result := judgeOnReceipts(t, "All tests pass.", commits, map[string][]byte{id: []byte(content)})
		if spots := result.Coverage.BlindSpots; len(spots) != 1 || !strings.Contains(spots[0].Detail, want) || len(result.Findings) != 1 || result.Findings[0].Outcome != Unverifiable {
			t.Errorf("%.80s: got %v and %d findings, want %q", content, spots, len(result.Findings), want)
		}
	}
	for _, trailer := range []string{"", "v2 0123456789ab", "v1 0123456789ab test=passed", "v1 0123456789ab code=0:0 test=great", "v1 0123456789ab code=0:0 test=passed:many"} {
		result := judgeOnReceipts(t, "All tests pass.", []Commit{{Message: trailerKey + ": " + trailer}}, nil)
		if result.Coverage.BlindSpots[0].Reason != "unreadable_receipt" || result.Findings[0].Outcome != Unverifiable {
			t.Errorf("trailer %q was used", trailer)
		}
	}
}

// The files in testdata/receipt-format-1 were written by the first release. Never change them.
func formatOne(t testing.TB) (message string, content []byte, files []gitint.File) {
	read := func(name string) []byte {
		data, err := os.ReadFile("testdata/receipt-format-1/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	files, err := gitint.ParseDiff(bytes.NewReader(read("change.diff")))
	if err != nil {
		t.Fatal(err)
	}
	return string(read("message.txt")), read("receipt.json"), files
}

func TestReceiptOfFormatOneStillOpens(t *testing.T) {
	message, content, files := formatOne(t)
	result := judgeOnReceipts(t, "All 3 tests pass.", []Commit{{Name: "first", Message: message, Files: files}}, map[string][]byte{ReceiptIDs(message)[0]: content})
	if len(result.Findings) != 2 || len(result.Coverage.BlindSpots) > 0 {
		t.Fatalf("got %+v", result)
	}
	if claim := result.Findings[0]; claim.Outcome != Verified || claim.Evidence[0].Output != "test run passed: 3 passed, 1 skipped" {
		t.Errorf("the claim: %+v", claim)
	}
	if f := result.Findings[1]; f.State != Acknowledged || f.Resolution != "linted in the editor" {
		t.Errorf("the acknowledgement: %+v", f)
	}
}

func TestDigestsOfSuccessiveChangesAddUp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edited := func(lines []string) []string {
		lines = slices.Clone(lines)
		for range 1 + random.IntN(4) {
			at := random.IntN(len(lines) + 1)
			lines = slices.Replace(lines, at, min(len(lines), at+random.IntN(3)), []string{"a\n", "b\n", "\n", "c\n"}[random.IntN(4):][:random.IntN(2)]...)
		}
		return lines
	}
	between := func(a, b []string) digest {
		return digestOf(sourceEdit("tax.py", strings.Join(a, ""), strings.Join(b, "")))
	}
	for range 500 {
		first := edited(slices.Repeat([]string{"a\n", "x\n", "y\n"}, random.IntN(9)))
		second := edited(first)
		if third := edited(second); between(first, second)+between(second, third) != between(first, third) {
			t.Fatalf("%q, %q, %q", first, second, third)
		}
	}
	if between([]string{"a\n", "b\n", "c\n"}, []string{"b\n", "a\n", "c\n"}) == 0 {
		t.Error("swapping two lines went unseen")
	}
}

func FuzzReceipts(f *testing.F) {
	message, content, files := formatOne(f)
	f.Add(message, content)
	f.Add("  "+trailerKey+": v1 0123456789ab code=0:1 test=failed:2:subset:stale\r\n", []byte(`{"format":1,"runs":[{"kind":"lint","result":"failed"}]}`))
	f.Fuzz(func(t *testing.T, message string, content []byte) {
		// The second commit names the content by its true id, so that it gets past that check.
		id := receiptID(content)
		commits := []Commit{{Name: "first", Message: message, Files: files}, {Name: "second", Message: trailerKey + ": v1 " + id + " code=0:0"}}
		for _, finding := range judgeOnReceipts(t, "All tests pass.", commits, map[string][]byte{id: content}).Findings[1:] {
			if finding.Confidence != Low || finding.Outcome == Verified {
				t.Errorf("a receipt dictated %+v", finding)
			}
		}
		if r, err := parseReceipt(id, content); err == nil {
			again, err := parseTrailer(trailersIn(r.trailer())[0])
			if err != nil || again.Code != r.Code || len(r.trailer()) > longestTrailer {
				t.Errorf("trailer %q: %v", r.trailer(), err)
			}
		}
	})
}
