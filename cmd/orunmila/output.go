package main

import (
	"fmt"
	"os"

	"github.com/mattn/go-isatty"
	"github.com/spf13/pflag"

	"github.com/orunmila-dev/orunmila/report"
)

// output says how a verdict is shown.
type output struct {
	format string
	all    bool
}

func (o *output) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.format, "format", "text", "print as `FORMAT`: text or json")
	flags.BoolVar(&o.all, "all", false, "in text, also show verified, settled and unverifiable claims")
}

func (o output) write(j judgement) error {
	switch o.format {
	case "text":
		return report.Text(os.Stdout, j.Verdict, report.TextOptions{Color: wantsColor(os.Stdout), All: o.all})
	case "json":
		return report.JSON(os.Stdout, j.Verdict)
	}
	return fmt.Errorf("unknown format %q; use text or json", o.format)
}

// writeForCommit tells whoever is committing what is wrong, if anything is.
func writeForCommit(j judgement) error {
	return report.Text(os.Stderr, j.Verdict, report.TextOptions{Color: wantsColor(os.Stderr), Commit: true})
}

func wantsColor(file *os.File) bool {
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && isatty.IsTerminal(file.Fd())
}
