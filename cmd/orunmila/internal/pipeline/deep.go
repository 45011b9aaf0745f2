package pipeline

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/mattn/go-isatty"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/model"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/reconcile"
	"github.com/orunmila-dev/orunmila/report"
)

// JudgeDeeply judges as usual, and then asks a model about the claims that the rules could not decide.
func JudgeDeeply(r Request) (Judgement, error) {
	config, err := model.FromEnvironment(os.Getenv)
	if err != nil {
		return Judgement{}, fmt.Errorf("--deep: %w", err)
	}
	j, err := Judge(r)
	if err != nil {
		return j, err
	}
	redactor, err := RedactorFor(j)
	if err != nil {
		return j, err
	}
	arbiter := &model.Arbiter{Config: config}
	if store, err := capture.DefaultStore(); err == nil && !j.Policy.MetadataOnly {
		arbiter.CacheDir = filepath.Join(store.Dir, "opinions")
	}
	if isatty.IsTerminal(os.Stderr.Fd()) {
		arbiter.Asking = func(call int) { fmt.Fprintf(os.Stderr, "orunmila: asking about claim %d…\r", call) }
	}
	// Files are redacted whole, since a secret may be known by its neighbours, which a question may lack.
	shown := j.Result
	shown.Files = redactor.Files(j.Files)
	hidesFiles := slices.ContainsFunc(j.Files, func(file diff.File) bool { return redactor.Hides(file.Path) })
	deepened := reconcile.Deepen(shown, discreet{arbiter, redactor, hidesFiles})
	if arbiter.NoSuchModel != nil && os.Getenv("ORUNMILA_DEEP_MODEL") == "" {
		return j, fmt.Errorf("--deep: %w", arbiter.NoSuchModel)
	}
	deepened.Files = j.Files
	j.Verdict = j.Policy.Apply(deepened)
	sent := fmt.Sprintf("orunmila: --deep sent %s to %s at %s; %d answered from the cache, %d left without an answer",
		console.Quantity(arbiter.Calls, "claim"), config.Model, config.Host(), arbiter.Cached, arbiter.Failed)
	fmt.Fprintln(os.Stderr, report.Harmless(sent))
	return j, nil
}

// discreet redacts a claim before it is sent, and owns up to files that were hidden.
type discreet struct {
	reconcile.Arbiter
	redactor   *report.Redactor
	hidesFiles bool
}

func (d discreet) Weigh(question reconcile.Question) (reconcile.Opinion, error) {
	question.Claim, question.Complete = d.redactor.Text(question.Claim), question.Complete && !d.hidesFiles
	return d.Arbiter.Weigh(question)
}
