package main

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/mattn/go-isatty"
	"github.com/spf13/pflag"

	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/report"
)

// output says how a verdict is shown.
type output struct {
	format, htmlFile string
	all, keepHome    bool
	forCommit        bool
}

func (o *output) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.format, "format", "text", "print as `FORMAT`: text, json, markdown, sarif or html")
	flags.StringVar(&o.htmlFile, "html", "", "also write the HTML report to `FILE`")
	flags.BoolVar(&o.all, "all", false, "in text, also show verified, settled and unverifiable claims")
	addKeepHomeFlag(flags, &o.keepHome)
}

func addKeepHomeFlag(flags *pflag.FlagSet, keepHome *bool) {
	flags.BoolVar(keepHome, "no-redact-home", false, "show the home folder in full, not as ~")
}

// write prints the verdict, and saves the HTML report if one was asked for.
func (o output) write(j judgement) error {
	if err := o.render(os.Stdout, j); err != nil || o.htmlFile == "" {
		return err
	}
	o.format = "html"
	return save(o.htmlFile, func(w io.Writer) error { return o.render(w, j) })
}

// writeForCommit tells whoever is committing what is wrong, if anything is.
func writeForCommit(j judgement) error {
	return output{format: "text", forCommit: true}.render(os.Stderr, j)
}

// render writes the redacted verdict as text, json, markdown, sarif or html. Standard error says what was hidden.
func render(w io.Writer, format string, j judgement) error {
	return output{format: format}.render(w, j)
}

func (o output) render(w io.Writer, j judgement) error {
	redactor, err := newRedactor(j, o.keepHome)
	if err != nil {
		return err
	}
	shown := j.Verdict
	if o.format != "html" { // the other formats show neither turns nor diffs
		shown.Turns, shown.Files = nil, nil
	}
	shown = redactor.Verdict(shown)
	hidden := redactor.Hidden()
	if o.format == "sarif" { // it points at a changed line when a finding has none of its own
		shown.Files = redactor.Files(j.Files)
	}
	if err := o.formatted(w, shown); err != nil {
		return err
	}
	if hidden != "" && (o.format != "text" || o.asText(shown) != o.asText(j.Verdict)) {
		sayHidden(hidden)
	}
	return nil
}

func (o output) formatted(w io.Writer, v policy.Verdict) error {
	switch o.format {
	case "text":
		file, isFile := w.(*os.File)
		return report.Text(w, v, report.TextOptions{Color: isFile && wantsColor(file), All: o.all, Commit: o.forCommit})
	case "json":
		return report.JSON(w, v)
	case "markdown":
		return report.Markdown(w, v)
	case "sarif":
		return report.SARIF(w, v, version)
	case "html":
		return report.HTML(w, v)
	}
	return fmt.Errorf("unknown format %q; use text, json, markdown, sarif or html", o.format)
}

// asText tells whether redaction touched the few findings that text shows.
func (o output) asText(v policy.Verdict) string {
	var text bytes.Buffer
	_ = o.formatted(&text, v) // a buffer takes every write
	return text.String()
}

// save leaves an earlier file alone unless the new one could be made.
func save(name string, write func(io.Writer) error) error {
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	return os.WriteFile(name, content.Bytes(), 0o666)
}

func wantsColor(file *os.File) bool {
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && isatty.IsTerminal(file.Fd())
}
