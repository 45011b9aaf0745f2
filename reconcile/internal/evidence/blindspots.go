package evidence

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/lazy"
)

// BlindSpot is something whose effects the record does not show. Seals hold the fields with JSON names.
type BlindSpot struct {
	Place  `json:"-"`
	Reason string `json:"reason"`
	Detail string `json:"-"`
	// Edits and Runs say what it could hide. A command that can run anything can also commit.
	Edits bool `json:"edits,omitempty"`
	Runs  bool `json:"runs,omitempty"`
}

var (
	// A host's API tells of checks that ran in its pipelines.
	pipelineState   = lazy.Regexp(`"(conclusion|check_runs|statusCheckRollup|pipeline)"`)
	pipelineAddress = lazy.Regexp(`/(check-runs|actions/(runs|jobs)|pipelines)\b|statusCheckRollup`)

	// serviceTool works on a tracker, a chat, a web page or a store of notes. readingTool is matched against the name's last part.
	serviceTool = lazy.Regexp(`(?i)issue|ticket|comment|review|pull_?request|merge_?request|[_-]pr($|_)|slack|linear|notion|calendar|e?mail|` +
		`browser|chrome|navigate|screenshot|memor|thinking|wiki|docs|library`)
	// localTool works on this machine, whatever its server is called.
	localTool   = lazy.Regexp(`(?i)(^|[^a])test|shell|terminal|bash|command|exec|(write|edit|create|delete|move|update)_?file`)
	readingTool = lazy.Regexp(`(?:^|[_-])(?i:get|list|search|find|read|fetch|query|show|view|open|describe|lookup|scrape)(?:[_A-Z-]|$)`)
	runningTool = lazy.Regexp(`(?i)test|run|exec|shell|terminal|command|bash|build|lint|diagnos|compil`)
	writingTool = lazy.Regexp(`(?i)writ|edit|creat|replac|insert|patch|appl|delet|remov|renam|mov|generat|updat|` +
		`fix|format|(commit|push)_files`)
)

// lacksArguments reports whether a known tool was called in a way that does not tell what it ran or wrote.
func lacksArguments(e *event.Event) bool {
	return e.Tool != "" && e.Status != event.Failed &&
		(e.Kind == event.Command && e.Text == "" || e.Kind == event.Write && e.Target == "" && len(e.Changes) == 0)
}

func (r *reader) addUnseen(p Place) {
	e := p.Event
	blind := &BlindSpot{Place: p, Edits: !e.Scanned, Runs: true}
	switch {
	case e.Kind == event.Gap:
		blind.Reason, blind.Detail = "recording_gap", e.Text
	case e.Contained || e.Status == event.Denied, e.Kind == event.Delegate && e.Target != "" && r.subagents[e.Target]:
		return
	case e.Kind == event.Delegate:
		blind.Reason, blind.Detail = "unseen_subagent", strings.SplitN(e.Text, "\n", 2)[0]
	case e.Kind != event.Tool:
		blind.Reason, blind.Detail, blind.Runs = "unknown_tool", e.Tool, e.Kind == event.Command
	default:
		blind.Reason, blind.Detail = "unknown_tool", e.Tool
		name := e.Tool[strings.LastIndex(e.Tool, "__")+1:]
		runs, writes := runningTool().MatchString(name), writingTool().MatchString(name)
		if pipelineState().MatchString(e.Output) && !writes {
			blind.Edits = false
			break
		}
		if serviceTool().MatchString(e.Tool) && !localTool().MatchString(name) || readingTool().MatchString(name) && !runs && !writes {
			return
		}
		if blind.Runs = runs || !writes; runs {
			r.lines = append(r.lines, &commandLine{Place: p, output: e.Output})
		}
	}
	r.BlindSpots = append(r.BlindSpots, blind)
}

// withoutAnswered drops the spots that hide nothing. A script that printed a summary hides no run: it is one.
func withoutAnswered(blinds []*BlindSpot, runs []*Run) []*BlindSpot {
	return slices.DeleteFunc(blinds, func(blind *BlindSpot) bool {
		if slices.ContainsFunc(Between(runs, blind.At, blind.At+1), func(run *Run) bool { return len(run.Tallies) > 0 }) {
			blind.Runs = false
		}
		return !blind.Edits && !blind.Runs
	})
}
