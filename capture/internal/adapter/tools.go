package adapter

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// Tool says what some of an agent's tools do, and which arguments tell the details.
// Each string holds one or more names with spaces between them.
type Tool struct {
	Names string
	// Kind is empty for tools that touch nothing but the conversation.
	Kind event.Kind
	// Text, Target and Dir fill the event's fields of those names.
	Text, Target, Dir string
	// A write gives a file's whole Content, a Patch, or Old and New text, which may stand in a list of Edits.
	Content, Patch, Old, New, Edits string
	// Op is what a write does to its file, if not to modify it.
	Op diff.Op
	// Server and Callee name the MCP tool that this one only passes the call to.
	Server, Callee string
}

// Tools is an agent's table of tools. One that is not listed has unknown effects.
type Tools []Tool

// Call is one use of a tool.
type Call struct {
	ID, Name string
	Args     Fields
	tool     Tool
}

// Call looks a tool up. With no id, the call gets a provisional one.
func (t Tools) Call(id, name string, args Fields) Call {
	c := Call{ID: id, Name: name, Args: args, tool: Tool{Kind: event.Tool}}
	if i := slices.IndexFunc(t, func(tool Tool) bool { return slices.Contains(strings.Fields(tool.Names), name) }); i >= 0 {
		c.tool = t[i]
	}
	if callee := args.String(c.tool.Callee); callee != "" {
		c.Name = "mcp__" + args.String(c.tool.Server) + "__" + callee
	}
	if id == "" {
		c.ID = event.Provisional(name + args.String(c.tool.Text) + args.String(c.tool.Target))
	}
	return c
}

// Kind says what the call does.
func (c Call) Kind() event.Kind { return c.tool.Kind }

// Started returns the call as it is known before its result. Tools that touch nothing give no event.
func (c Call) Started() []event.Event { return c.Ended(Outcome{Status: event.Started}) }

// Outcome is how a call ended.
type Outcome struct {
	Status  event.Status
	Exit    int
	Output  string
	Clipped bool
	// Target names the task that a command became, or the subagent that was started.
	Target string
	// Changes are what the agent reports of a write. Without them, the arguments tell.
	Changes []diff.File
}

// Exited is the outcome of a command with a known exit code. A negative one stands for a signal.
func Exited(code int, output string) Outcome {
	switch {
	case code < 0:
		return Outcome{Status: event.CutOff, Output: output}
	case code > 0:
		return Outcome{Status: event.Failed, Exit: code, Output: output}
	}
	return Outcome{Status: event.OK, Output: output}
}

// Ended returns the call with its outcome.
func (c Call) Ended(end Outcome) []event.Event {
	if c.tool.Kind == "" {
		return nil
	}
	e := event.Event{Kind: c.tool.Kind, CallID: c.ID, Tool: c.Name, Status: end.Status, Exit: end.Exit,
		Output: Shorten(end.Output), Clipped: end.Clipped,
		Text: c.Args.String(c.tool.Text), Target: cmp.Or(end.Target, c.Args.String(c.tool.Target)), Dir: c.Args.String(c.tool.Dir)}
	done := end.Status == event.OK || end.Status == event.Unknown
	switch {
	case e.Kind == event.Tool:
		input, _ := json.Marshal(c.Args)
		e.Text = Shorten(string(input))
	case e.Kind == event.Write:
		patch := ParsePatch(c.Args.String(c.tool.Patch))
		if len(patch) > 0 {
			e.Target = cmp.Or(patch[0].OldPath, patch[0].Path)
		}
		if done {
			e.Changes, e.Output = c.changes(e.Target, end.Changes, patch), ""
		}
	case e.Kind == event.Read && done:
		if e.Hash = event.HashOf([]byte(end.Output)); path.Ext(e.Target) == ".log" || path.Ext(e.Target) == ".out" {
			e.Output = WithoutLineNumbers(e.Output) // a command's output is evidence
		} else if e.IsSearch() {
			e.Output = Hits(e.Target, end.Output)
		} else {
			e.Output = ""
		}
	case e.Kind == event.Network && done:
		e.Output = ""
	}
	return []event.Event{e}
}

func (c Call) changes(file string, reported, patch []diff.File) []diff.File {
	switch op := cmp.Or(c.tool.Op, diff.Modified); {
	case len(reported) > 0:
		return reported
	case len(patch) > 0 || file == "":
		return patch
	case c.tool.Content != "" && slices.ContainsFunc(strings.Fields(c.tool.Content), func(name string) bool { return c.Args.Has(name) }):
		return []diff.File{diff.Compare(file, op, nil, []byte(c.Args.String(c.tool.Content)))}
	default:
		var edits []Fields
		_ = json.Unmarshal(c.Args[c.tool.Edits], &edits) // most tools make one edit, and have no list
		change := diff.File{Path: file, Op: op}
		for _, edit := range append(edits, c.Args) {
			change.Hunks = append(change.Hunks, Replacement(edit.String(c.tool.Old), edit.String(c.tool.New))...)
		}
		change.Opaque = len(change.Hunks) == 0
		return []diff.File{change}
	}
}
