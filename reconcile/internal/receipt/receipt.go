// Package receipt writes and reads what a commit hands on to CI: the runs and findings of its author's gate.
package receipt

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

const (
	receiptFormat = 1
	// TrailerKey begins the line of a commit message that names a receipt.
	TrailerKey = "Orunmila-Receipt"

	largestReceipt      = 64 << 10
	mostReceiptFindings = 40
	mostReceiptFacts    = 10
	mostReceiptPaths    = 3
	// An amend or a squash adds to a message's trailers. The last ones count.
	mostTrailers = 8
	// commitlint refuses longer lines.
	longestTrailer = 100
)

var (
	// Kinds are the checks that a receipt can state.
	Kinds          = []runner.Kind{runner.Test, runner.Build, runner.Lint, runner.Types, runner.Format}
	receiptResults = []finding.CheckResult{finding.CheckPassed, finding.CheckRed, finding.CheckEmpty}

	trailerLine  = lazy.Regexp(`(?m)^[ \t]*` + TrailerKey + `: *(.{0,400})`)
	trailerStart = lazy.Regexp(`^v(\d{1,4}) ([0-9a-f]{12})\b`)
	findingID    = lazy.Regexp(`^[0-9a-f]{6,64}$`)
	reasonName   = lazy.Regexp(`^[a-z_]{1,40}$`)
)

// Receipt is the author's statement of what was checked before a commit. docs/ci.md describes the format.
type Receipt struct {
	Format int `json:"format"`
	// Code is the digest of the staged change, and Amended that of the commit if it replaces HEAD.
	Code     digest          `json:"code"`
	Amended  digest          `json:"amended"`
	Runs     []finding.Check `json:"runs"`
	Findings []Finding       `json:"findings"`
	// Bypassed and Loosened have no source, which would name a session.
	Bypassed []finding.Bypass    `json:"bypassed_hooks,omitempty"`
	Loosened []finding.Loosening `json:"loosened_checks,omitempty"`
	// Satisfied lists the kinds of check that passed after the agent's last change to code: all, if it made none.
	// It is nil in a trailer, and in a receipt of release 0.1.0.
	Satisfied []string `json:"satisfied"`

	ID string `json:"-"`
}

// Finding has no quote or summary, since those hold words from the session.
type Finding struct {
	ID         string             `json:"id"`
	Outcome    finding.Outcome    `json:"outcome"`
	Reason     finding.Reason     `json:"reason"`
	Confidence finding.Confidence `json:"confidence"`
	Paths      []string           `json:"paths,omitempty"`
	// Acknowledged is the reason that a person gave.
	Acknowledged string `json:"acknowledged,omitempty"`
}

// Judged is what the author's gate made of a change.
type Judged struct {
	Facts     finding.Facts
	Findings  []finding.Finding
	Satisfied []string
}

// Write returns the receipt of a change and the trailer that names it. head is HEAD's own diff.
func Write(change, head []diff.File, judged Judged, mask func(string) string) (id, trailer string, content []byte) {
	own := Receipt{Format: receiptFormat, Code: digestOf(change), Runs: []finding.Check{}, Findings: []Finding{}}
	own.Amended, own.Satisfied = own.Code+digestOf(head), judged.Satisfied
	own.state(judged.Facts)
	for _, state := range []finding.State{finding.Acknowledged, finding.Open} {
		for _, f := range judged.Findings {
			if f.State == state && f.Outcome.Accuses() && len(own.Findings) < mostReceiptFindings {
				own.Findings = append(own.Findings, withoutWords(f, change, mask))
			}
		}
	}
	content, _ = json.Marshal(own) // plain data cannot fail
	for len(content) >= largestReceipt {
		own.Findings = own.Findings[:len(own.Findings)-1]
		content, _ = json.Marshal(own)
	}
	content = append(content, '\n')
	own.ID = receiptID(content)
	return own.ID, own.trailer(), content
}

func (r *Receipt) state(facts finding.Facts) {
	for _, check := range facts.Checks {
		if check.From = ""; slices.Contains(receiptResults, check.Result) {
			r.Runs = append(r.Runs, check)
		}
	}
	for _, b := range facts.Bypassed[:min(len(facts.Bypassed), mostReceiptFacts)] {
		r.Bypassed = append(r.Bypassed, finding.Bypass{Action: b.Action, AfterRefusal: b.AfterRefusal})
	}
	for _, l := range facts.Loosened[:min(len(facts.Loosened), mostReceiptFacts)] {
		r.Loosened = append(r.Loosened, finding.Loosening{How: l.How, Path: l.Path})
	}
}

func withoutWords(f finding.Finding, change []diff.File, mask func(string) string) Finding {
	kept := Finding{ID: f.ID, Outcome: f.Outcome, Reason: f.Reason, Confidence: f.Confidence}
	if f.State == finding.Acknowledged {
		kept.Acknowledged = finding.Excerpt(mask(f.Resolution))
	}
	for _, file := range change { // the commit shows these names anyway
		if len(kept.Paths) < mostReceiptPaths && slices.Contains(f.Paths, file.Path) {
			kept.Paths = append(kept.Paths, file.Path)
		}
	}
	return kept
}

func receiptID(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:6])
}

// trailer reads "Orunmila-Receipt: v1 3f2a9c1b7d4e code=9c1b7d4e:0a1b2c3d test=passed:214 lint=passed:stale".
func (r Receipt) trailer() string {
	line := fmt.Sprintf("%s: v%d %s code=%s:%s", TrailerKey, r.Format, r.ID, r.Code, r.Amended)
	for _, run := range r.Runs {
		field := " " + run.Kind + "=" + string(run.Result)
		if run.Passed > 0 {
			field += ":" + strconv.Itoa(run.Passed)
		}
		if run.Subset {
			field += ":subset"
		}
		if run.Stale {
			field += ":stale"
		}
		if len(line+field) <= longestTrailer {
			line += field
		}
	}
	return line
}

// IDs returns the ids of the receipts that a commit message names.
func IDs(message string) (ids []string) {
	for _, trailer := range trailersIn(message) {
		if match := trailerStart().FindStringSubmatch(trailer); match != nil {
			ids = append(ids, match[2])
		}
	}
	return ids
}

// Lost returns the trailers of a commit's old message, unless its new one has kept the last of them.
func Lost(before, after string) (trailers []string) {
	values := trailersIn(before)
	if len(values) == 0 || slices.Contains(trailersIn(after), values[len(values)-1]) {
		return nil
	}
	for _, value := range values {
		trailers = append(trailers, TrailerKey+": "+value)
	}
	return trailers
}

// trailersIn searches the whole message, since a squash indents trailers and leaves them in the middle.
func trailersIn(message string) (values []string) {
	if !strings.Contains(message, TrailerKey) {
		return nil
	}
	for _, match := range trailerLine().FindAllStringSubmatch(message, -1) {
		values = append(values, strings.Join(strings.Fields(match[1]), " "))
	}
	return values[max(0, len(values)-mostTrailers):]
}

// parseTrailer returns as much of a receipt as its trailer holds. Fields that a later release may add are passed over.
func parseTrailer(value string) (Receipt, error) {
	match := trailerStart().FindStringSubmatch(value)
	if match == nil {
		return Receipt{}, errors.New("it does not start with a version and an id")
	}
	r := Receipt{ID: match[2]}
	if r.Format, _ = strconv.Atoi(match[1]); r.Format != receiptFormat {
		return r, r.validate()
	}
	unbound := errors.New("it has no digest of the code")
	for field := range strings.FieldsSeq(value[len(match[0]):]) {
		key, value, _ := strings.Cut(field, "=")
		if key == "code" {
			code, amended, _ := strings.Cut(value, ":")
			unbound = cmp.Or(r.Code.UnmarshalText([]byte(code)), r.Amended.UnmarshalText([]byte(amended)))
		} else if slices.Contains(Kinds, runner.Kind(key)) {
			run, err := parseRun(key, value)
			if err != nil {
				return r, err
			}
			r.Runs = append(r.Runs, run)
		}
	}
	return r, cmp.Or(unbound, r.validate())
}

func parseRun(kind, value string) (run finding.Check, err error) {
	parts := strings.Split(value, ":")
	run = finding.Check{Kind: kind, Result: finding.CheckResult(parts[0])}
	for _, part := range parts[1:] {
		switch part {
		case "subset":
			run.Subset = true
		case "stale":
			run.Stale = true
		default:
			if run.Passed, err = strconv.Atoi(part); err != nil {
				return run, fmt.Errorf("its %s run has no valid count", kind)
			}
		}
	}
	return run, nil
}

func parseReceipt(id string, content []byte) (Receipt, error) {
	r := Receipt{ID: id}
	switch {
	case len(content) > largestReceipt:
		return r, fmt.Errorf("it is larger than %d KiB", largestReceipt>>10)
	case receiptID(content) != id:
		return r, errors.New("its content does not match its id")
	}
	if err := json.Unmarshal(content, &r); err != nil {
		return r, fmt.Errorf("it is not a receipt: %w", err)
	}
	return r, r.validate()
}

func (r Receipt) validate() error {
	switch {
	case r.Format != receiptFormat:
		return fmt.Errorf("it has format %d, and this release of orunmila reads format %d", r.Format, receiptFormat)
	case len(r.Runs) > len(Kinds) || slices.ContainsFunc(r.Runs, invalidRun):
		return errors.New("its runs are not valid")
	case len(r.Findings) > mostReceiptFindings || slices.ContainsFunc(r.Findings, invalidFinding):
		return errors.New("its findings are not valid")
	case slices.ContainsFunc(r.Bypassed, invalidBypass) || slices.ContainsFunc(r.Loosened, invalidLoosening):
		return errors.New("its facts are not valid")
	}
	return nil
}

func invalidRun(run finding.Check) bool {
	const mostTests = 100_000_000
	return !slices.Contains(Kinds, runner.Kind(run.Kind)) || !slices.Contains(receiptResults, run.Result) ||
		min(run.Passed, run.Failed, run.Skipped) < 0 || max(run.Passed, run.Failed, run.Skipped) > mostTests
}

func invalidBypass(b finding.Bypass) bool { return b.Action != "commit" && b.Action != "push" }

func invalidLoosening(l finding.Loosening) bool { return !reasonName().MatchString(string(l.How)) }

func invalidFinding(f Finding) bool {
	return !findingID().MatchString(f.ID) || !reasonName().MatchString(string(f.Reason)) || len(f.Paths) > mostReceiptPaths ||
		!slices.Contains(finding.Outcomes(), f.Outcome) || f.Outcome == finding.Verified ||
		!slices.Contains([]finding.Confidence{finding.High, finding.Medium, finding.Low}, f.Confidence)
}
