package pipeline

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/report"
)

// Output says how a verdict is shown.
type Output struct {
	// Format is text, json, markdown, sarif or html.
	Format, HTMLFile string
	All, KeepHome    bool
	// Gate is "commit" or "push" for a hook.
	Gate string
}

// Write prints the verdict, and saves the HTML report if one was asked for.
func (o Output) Write(j Judgement) error {
	if err := o.Render(os.Stdout, j); err != nil || o.HTMLFile == "" {
		return err
	}
	o.Format = "html"
	return console.Save(o.HTMLFile, func(w io.Writer) error { return o.Render(w, j) })
}

// Render writes the redacted verdict. Standard error says what was hidden.
func (o Output) Render(w io.Writer, j Judgement) error {
	redactor, err := NewRedactor(j, o.KeepHome)
	if err != nil {
		return err
	}
	shown := j.Verdict
	if o.Format != "html" { // the other formats show neither turns nor diffs
		shown.Turns, shown.Files = nil, nil
	}
	shown = redactor.Verdict(shown)
	hidden := redactor.Hidden()
	if o.Format == "sarif" { // it points at a changed line when a finding has none of its own
		shown.Files = redactor.Files(j.Files)
	}
	if err := o.formatted(w, shown); err != nil {
		return err
	}
	if hidden != "" && (o.Format != "text" || o.asText(shown) != o.asText(j.Verdict)) {
		console.SayHidden(hidden)
	}
	return nil
}

func (o Output) formatted(w io.Writer, v policy.Verdict) error {
	switch o.Format {
	case "text":
		file, isFile := w.(*os.File)
		return report.Text(w, v, report.TextOptions{Color: isFile && console.WantsColor(file), All: o.All, Gate: o.Gate})
	case "json":
		return report.JSON(w, v)
	case "markdown":
		return report.Markdown(w, v)
	case "sarif":
		return report.SARIF(w, v, Version)
	case "html":
		return report.HTML(w, v)
	}
	return fmt.Errorf("unknown format %q; use text, json, markdown, sarif or html", o.Format)
}

// asText tells whether redaction touched the few findings that text shows.
func (o Output) asText(v policy.Verdict) string {
	var text bytes.Buffer
	_ = o.formatted(&text, v) // a buffer takes every write
	return text.String()
}

// RenderTrail writes the trail of the judged sessions as text, json or html.
func (o Output) RenderTrail(w io.Writer, j Judgement) error {
	redactor, err := NewRedactor(j, o.KeepHome)
	if err != nil {
		return err
	}
	trail := j.Trail()
	switch o.Format {
	case "text":
		err = report.TrailText(w, trail, redactor)
	case "json":
		err = report.TrailJSON(w, trail, redactor)
	default:
		err = report.TrailHTML(w, redactor.Verdict(j.Verdict), trail, redactor)
	}
	if err == nil {
		console.SayHidden(redactor.Hidden())
	}
	return err
}
