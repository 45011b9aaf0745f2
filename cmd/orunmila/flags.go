package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/inspect"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
)

func addRequestFlags(flags *pflag.FlagSet, r *pipeline.Request) {
	flags.StringVar(&r.Range, "range", "", "judge the commits `A..B` and their messages")
	flags.StringVar(&r.DiffFile, "diff", "", "judge the unified diff in `FILE` (- is standard input)")
	flags.StringVar(&r.MessageFile, "message-file", "", "also judge the commit message or pull request description in `FILE`")
	flags.StringVar(&r.Transcript, "transcript", "", "judge the session in `FILE`, or use it as a diff's evidence")
	flags.StringVar(&r.Session, "session", "", "like --transcript, for this repository's session `ID` (its start is enough)")
	flags.BoolVar(&r.LastTurn, "last-turn", false, "report the last turn only")
	flags.StringArrayVar(&r.JUnit, "junit", nil, "use the JUnit XML reports that match `GLOB` as evidence")
	flags.StringVar(&r.PolicyFile, "policy", "", "apply the policy in `FILE`")
	flags.StringVar(&r.Preset, "preset", "", "apply the preset `NAME`: default, advisory or strict")
}

func addPageFlags(flags *pflag.FlagSet, p *inspect.Page, out string) {
	flags.StringVar(&p.Session, "session", "", "show this repository's session `ID` (its start is enough)")
	flags.StringVar(&p.Transcript, "transcript", "", "show the session in `FILE`")
	flags.StringVar(&p.Out, "out", out, "write to `FILE`")
	flags.BoolVar(&p.Open, "open", false, "open the page in a browser")
	addKeepHomeFlag(flags, &p.KeepHome)
}

func addKeepHomeFlag(flags *pflag.FlagSet, keepHome *bool) {
	flags.BoolVar(keepHome, "no-redact-home", false, "show the home folder in full, not as ~")
}

func addSetupFlags(cmd *cobra.Command, wanted *capture.Setup, team string) {
	flags := cmd.Flags()
	flags.StringArrayVar(&wanted.Agents, "agent", nil, "the agent `ID`; may be repeated")
	flags.BoolVar(&wanted.Global, "global", false, "use your own agent settings, which hold for every repository")
	flags.BoolVar(&wanted.Team, "team", false, team)
	cmd.MarkFlagsMutuallyExclusive("global", "team")
}
