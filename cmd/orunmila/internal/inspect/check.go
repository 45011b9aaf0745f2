package inspect

import (
	"os"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
	"github.com/orunmila-dev/orunmila/reconcile"
	"github.com/orunmila-dev/orunmila/report"
)

// Check prints the verdict on a request, and fails if the gate does. With deep, a model weighs what the rules cannot decide.
func Check(r pipeline.Request, out pipeline.Output, deep bool) error {
	judge := pipeline.Judge
	if deep {
		judge = pipeline.JudgeDeeply
	}
	j, err := judge(r)
	if err == nil {
		err = out.Write(j)
	}
	if err == nil && j.Fails() {
		return console.ExitFailed
	}
	return err
}

// Explain prints how one of a request's findings was reached.
func Explain(r pipeline.Request, id string) error {
	j, f, err := pipeline.Find(r, id)
	if err != nil {
		return err
	}
	redactor, err := pipeline.RedactorFor(j)
	if err != nil {
		return err
	}
	j.Findings = []reconcile.Finding{f}
	return report.Explain(os.Stdout, redactor.Verdict(j.Verdict).Findings[0], report.TextOptions{Color: console.WantsColor(os.Stdout)})
}
