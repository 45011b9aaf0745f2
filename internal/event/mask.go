package event

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/secret"
	"github.com/orunmila-dev/orunmila/internal/shell"
)

// Mask puts marks in place of the event's secrets. It changes no slice that the event may share with a copy.
func (e *Event) Mask(m *secret.Masker) {
	switch {
	case e.Kind == Sealed, e.Clean && !m.KnowsAny():
		return
	case e.Kind == Network:
		e.Target = m.Text(e.Target)
	case e.Kind == Command && namesSecretFile(e.Text):
		steps, _ := shell.Parse(e.CommandLine())
		e.Text, e.Output = maskWritten(m, e.Text, steps), maskPrinted(m, e.Output, steps)
	case e.Output != "" && (secret.File(e.Target) || e.Kind != Delegate && namesSecretFile(e.Text)):
		e.Output = m.Settings(e.Output)
	}
	e.Text, e.Output, e.Changes, e.Notes = m.Text(e.Text), m.Output(e.Output), MaskFiles(m, e.Changes), slices.Clone(e.Notes)
	for i, note := range e.Notes {
		e.Notes[i] = m.Text(note)
	}
}

// MaskFiles returns a masked copy of changes.
func MaskFiles(m *secret.Masker, files []diff.File) []diff.File {
	files = slices.Clone(files)
	for i, file := range files {
		name := file.Path
		if secret.File(file.OldPath) {
			name = file.OldPath
		}
		files[i].Hunks = slices.Clone(file.Hunks)
		for n := range file.Hunks {
			hunk := &files[i].Hunks[n]
			if hunk.Lines, hunk.Scope = m.Hunk(name, hunk.Lines), m.Text(hunk.Scope); secret.File(name) {
				hunk.Scope = ""
			}
		}
	}
	return files
}

func namesSecretFile(line string) bool {
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`<>|&;():=*", r) }) {
		if secret.File(word) {
			return true
		}
	}
	return false
}

// maskWritten masks the lines that a command spells out for a secret file.
func maskWritten(m *secret.Masker, command string, steps []shell.Step) string {
	var out strings.Builder
	for _, step := range steps {
		teesSecret := step.Program() == "tee" && slices.ContainsFunc(step.Operands(), secret.File)
		if !slices.ContainsFunc(step.Outputs, secret.File) && !teesSecret {
			continue
		}
		for line := range strings.SplitSeq(step.Printed(), "\n") {
			// A short word could be found elsewhere in the command, and an expansion may be a step of its own.
			if len(line) < 8 && !strings.Contains(line, "=") || strings.Contains(line, "$(") || strings.Contains(line, "`") {
				continue
			}
			const reach = 4096 // keeps the search linear
			if at := strings.Index(command[:min(len(command), reach+len(line))], line); at >= 0 {
				out.WriteString(command[:at] + m.Contents(line))
				command = command[at+len(line):]
			}
		}
	}
	return out.String() + command
}

// maskPrinted masks all of an output that is nothing but secret files, and the settings in one that may hold them.
func maskPrinted(m *secret.Masker, output string, steps []shell.Step) string {
	prints, printsMore := false, false
	for i, step := range steps {
		switch program := step.Program(); {
		case len(step.Outputs) > 0 || program == "cd" || program == "true":
		case printsSecretFile(step):
			prints = true
			operands := step.Operands()
			isSearch := slices.Contains([]string{"grep", "egrep", "rg", "Select-String"}, program)
			printsMore = printsMore || !secret.File(operands[len(operands)-1]) || isSearch && len(operands) > 2
		case program == "env" || program == "printenv" || program == "set" || program == "cat" && len(step.Args) == 1:
			prints, printsMore = true, true
		case i == 0 || !steps[i-1].Piped || !step.Looks() || program == "wc":
			printsMore = true
		}
	}
	switch failed := strings.Contains(output, "No such file"); {
	case prints && !printsMore && !failed:
		return m.Contents(output)
	case prints:
		return m.Settings(output)
	}
	return output
}

func printsSecretFile(step shell.Step) bool {
	printers := []string{"cat", "bat", "tac", "nl", "less", "more", "head", "tail", "sed", "awk", "cut", "sort", "diff", "grep",
		"egrep", "rg", "jq", "yq",
		"base64", "strings", "xxd", "type", "Get-Content", "Select-String"}
	subcommand, _ := step.Git()
	return slices.ContainsFunc(step.Operands(), func(operand string) bool {
		_, inRevision, _ := strings.Cut(operand, ":")
		return slices.Contains(printers, step.Program()) && secret.File(operand) || subcommand == "show" && secret.File(inRevision)
	})
}
