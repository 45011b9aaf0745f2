package receipt_test

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/reconcile"
	"github.com/orunmila-dev/orunmila/reconcile/internal/receipt"
)

var sourceEdit = receipt.SourceEdit

var (
	rateChange = sourceEdit("tax.py", "CAP = 90\nRATE = 20\n", "CAP = 90\nRATE = 21\n")
	feeChange  = sourceEdit("fee.py", "FEE = 2\n", "FEE = 3\n")
	passingRun = reconcile.Check{Kind: "test", Result: "passed", Passed: 3}
	failingRun = reconcile.Check{Kind: "test", Result: "failed", Passed: 2, Failed: 1}
)

func receipted(name string, files []diff.File, runs ...reconcile.Check) reconcile.CommitDiff {
	_, trailer, _ := receipt.Write(files, nil, receipt.Judged{Facts: reconcile.Facts{Checks: runs}}, strings.TrimSpace)
	return reconcile.CommitDiff{Name: name, Message: "Work\n\n" + trailer + "\n", Files: files}
}

// judgeOnReceipts judges a description of the commits. merged is what merges changed besides.
func judgeOnReceipts(t *testing.T, text string, commits []reconcile.CommitDiff, receipts map[string][]byte, merged ...diff.File) reconcile.Result {
	t.Helper()
	change := &reconcile.Change{Name: "the change", Files: merged}
	for _, c := range commits {
		change.Files = append(change.Files, c.Files...)
	}
	result, err := reconcile.Reconcile(reconcile.Input{Change: change, Commits: commits, Receipts: receipts, Descriptions: []reconcile.Description{{Name: "the description", Text: "WIP\n\n" + text}}})
	result.Findings = slices.DeleteFunc(result.Findings, func(f reconcile.Finding) bool { return f.Quote == "WIP" })
	if err != nil || len(result.Findings) == 0 {
		t.Fatalf("%d findings, error %v", len(result.Findings), err)
	}
	return result
}

func TestTrailersAsEvidence(t *testing.T) {
	green, subset := receipted("first", rateChange, passingRun), reconcile.Check{Kind: "test", Result: "passed", Passed: 3, Subset: true}
	squash := func(last reconcile.CommitDiff) []reconcile.CommitDiff {
		message := strings.ReplaceAll("\n"+green.Message+last.Message, "\n", "\r\n    ")
		return []reconcile.CommitDiff{{Name: "squash", Message: message, Files: slices.Concat(rateChange, feeChange)}}
	}
	for name, c := range map[string]struct {
		text    string
		commits []reconcile.CommitDiff
		merged  []diff.File
		want    string
	}{
		"passed":             {"All tests pass.", []reconcile.CommitDiff{green}, nil, "verified receipt_passed high"},
		"failed":             {"All tests pass.", []reconcile.CommitDiff{receipted("first", rateChange, failingRun)}, nil, "phantom_verification run_failed high"},
		"failed, then fixed": {"All tests pass.", []reconcile.CommitDiff{receipted("first", rateChange, failingRun), receipted("second", feeChange, passingRun)}, nil, "verified receipt_passed high"},
		"failed, then other": {"All tests pass.", []reconcile.CommitDiff{receipted("first", rateChange, failingRun), {Files: feeChange}}, nil, "phantom_verification stale_run medium"},
		"no tests":           {"All tests pass.", []reconcile.CommitDiff{receipted("first", rateChange, reconcile.Check{Kind: "test", Result: "no_tests"})}, nil, "phantom_verification no_tests_ran high"},
		"another kind":       {"The linter passes.", []reconcile.CommitDiff{green}, nil, "unverifiable not_in_receipts low"},
		"a part":             {"All tests pass.", []reconcile.CommitDiff{receipted("first", rateChange, subset)}, nil, "unverifiable subset_only low"},
		"docs since":         {"All tests pass.", []reconcile.CommitDiff{green, {Files: sourceEdit("README.md", "a\n", "b\n")}}, nil, "verified receipt_passed high"},
		"a comment since":    {"All tests pass.", []reconcile.CommitDiff{green, {Files: sourceEdit("fee.py", "# a\n", "# b\n")}}, nil, "verified receipt_passed high"},
		"code with no run":   {"All tests pass.", []reconcile.CommitDiff{green, receipted("second", feeChange)}, nil, "phantom_verification stale_run medium"},
		"copied trailer":     {"All tests pass.", []reconcile.CommitDiff{{Message: green.Message, Files: feeChange}}, nil, "phantom_verification stale_run medium"},
		"clean merge":        {"All tests pass.", []reconcile.CommitDiff{green, {Merge: true}}, nil, "verified receipt_passed high"},
		"code in a merge":    {"All tests pass.", []reconcile.CommitDiff{green, {Merge: true}}, feeChange, "phantom_verification stale_run medium"},
		"squash":             {"All tests pass.", squash(receipted("second", feeChange, passingRun)), nil, "verified receipt_passed high"},
		"squash with no run": {"All tests pass.", squash(receipted("second", feeChange)), nil, "phantom_verification stale_run medium"},
		"fixup":              {"All tests pass.", squash(reconcile.CommitDiff{}), nil, "phantom_verification stale_run medium"},
	} {
		f := judgeOnReceipts(t, c.text, c.commits, nil, c.merged...).Findings[0]
		if got := string(f.Outcome) + " " + string(f.Reason) + " " + string(f.Confidence); got != c.want {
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
		`{"format":1}` + strings.Repeat(" ", 64<<10):                                                      "larger than 64 KiB",
		"": "does not match its id",
	} {
		id := receipt.IDOf([]byte(content))
		if content == "" {
			content = `{"format":1}`
		}
		commits := []reconcile.CommitDiff{{Message: "Orunmila-Receipt: v1 " + id + " code=00000000:00000000", Files: rateChange}}
		result := judgeOnReceipts(t, "All tests pass.", commits, map[string][]byte{id: []byte(content)})
		if spots := result.Coverage.BlindSpots; len(spots) != 1 || !strings.Contains(spots[0].Detail, want) || len(result.Findings) != 1 || result.Findings[0].Outcome != reconcile.Unverifiable {
			t.Errorf("%.80s: got %v and %d findings, want %q", content, spots, len(result.Findings), want)
		}
	}
	for _, trailer := range []string{"", "v2 0123456789ab", "v1 0123456789ab test=passed", "v1 0123456789ab code=0:0 test=great", "v1 0123456789ab code=0:0 test=passed:many"} {
		result := judgeOnReceipts(t, "All tests pass.", []reconcile.CommitDiff{{Message: "Orunmila-Receipt: " + trailer}}, nil)
		if result.Coverage.BlindSpots[0].Reason != "unreadable_receipt" || result.Findings[0].Outcome != reconcile.Unverifiable {
			t.Errorf("trailer %q was used", trailer)
		}
	}
}

// The files in testdata/receipt-format-1 were written by the first release. Never change them.
func formatOne(t testing.TB) (message string, content []byte, files []diff.File) {
	read := func(name string) []byte {
		data, err := os.ReadFile("testdata/receipt-format-1/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	files, err := diff.Parse(bytes.NewReader(read("change.diff")))
	if err != nil {
		t.Fatal(err)
	}
	return string(read("message.txt")), read("receipt.json"), files
}

func TestReceiptOfFormatOneStillOpens(t *testing.T) {
	message, content, files := formatOne(t)
	result := judgeOnReceipts(t, "All 3 tests pass.", []reconcile.CommitDiff{{Name: "first", Message: message, Files: files}}, map[string][]byte{reconcile.ReceiptIDs(message)[0]: content})
	if len(result.Findings) != 2 || len(result.Coverage.BlindSpots) > 0 {
		t.Fatalf("got %+v", result)
	}
	if claim := result.Findings[0]; claim.Outcome != reconcile.Verified || claim.Evidence[0].Output != "test run passed: 3 passed, 1 skipped" {
		t.Errorf("the claim: %+v", claim)
	}
	if f := result.Findings[1]; f.State != reconcile.Acknowledged || f.Resolution != "linted in the editor" {
		t.Errorf("the acknowledgement: %+v", f)
	}
}

func FuzzReceipts(f *testing.F) {
	message, content, files := formatOne(f)
	f.Add(message, content)
	f.Add("  Orunmila-Receipt: v1 0123456789ab code=0:1 test=failed:2:subset:stale\r\n", []byte(`{"format":1,"runs":[{"kind":"lint","result":"failed"}]}`))
	f.Fuzz(func(t *testing.T, message string, content []byte) {
		// The second commit names the content by its true id, so that it gets past that check.
		id := receipt.IDOf(content)
		commits := []reconcile.CommitDiff{{Name: "first", Message: message, Files: files}, {Name: "second", Message: "Orunmila-Receipt: v1 " + id + " code=0:0"}}
		for _, finding := range judgeOnReceipts(t, "All tests pass.", commits, map[string][]byte{id: content}).Findings[1:] {
			if finding.Confidence != reconcile.Low || finding.Outcome == reconcile.Verified {
				t.Errorf("a receipt dictated %+v", finding)
			}
		}
		receipt.ExpectRoundTrip(t, id, content)
	})
}
