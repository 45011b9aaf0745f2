package mask

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/internal/secret"
	"github.com/orunmila-dev/orunmila/internal/shell"
)

// File masks one file's change. A file that was moved out of a hidden path is hidden too.
func (m *Masker) File(file diff.File) diff.File {
	if m.Hides(file.Path) || m.Hides(file.OldPath) {
		m.foundPath(file.Path)
		return diff.File{Path: Redacted, Op: file.Op, Opaque: true}
	}
	file.Hunks = slices.Clone(file.Hunks)
	for i := range file.Hunks {
		hunk := &file.Hunks[i]
		if hunk.Lines, hunk.Scope = m.Lines(file.Path, hunk.Lines), m.Text(hunk.Scope); secret.File(file.Path) {
			hunk.Scope = ""
		}
	}
	file.Path, file.OldPath = m.Path(file.Path), m.Path(file.OldPath)
	return file
}

// Lines masks the lines of a hunk of the named file.
func (m *Masker) Lines(name string, lines []string) []string {
	if len(lines) == 0 || m.Hides(name) {
		return nil
	}
	contents := make([]string, len(lines))
	for i, line := range m.finder.Hunk(name, lines) {
		contents[i] = strings.ReplaceAll(line[min(1, len(line)):], "\n", " ")
	}
	masked := strings.Split(m.Text(strings.Join(contents, "\n")), "\n")
	for i := range masked {
		masked[i] = lines[i][:min(1, len(lines[i]))] + masked[i]
	}
	return masked
}

// Call masks a call's input and output. dir is where it ran.
func (m *Masker) Call(input, dir, output string) (maskedInput, maskedOutput string) {
	switch {
	case m.namesHidden(input, dir) || dir != "" && m.Hides(dir+"/"):
		if input = m.withoutWritten(input); output != "" {
			output = leftOut
		}
	default:
		output = m.withoutQuotedFiles(output)
	}
	return m.Text(input), m.Text(output)
}

// withoutWritten leaves out the part of a command that may spell out a file's content.
func (m *Masker) withoutWritten(input string) string {
	if strings.HasPrefix(input, "{") { // the arguments of a tool that we do not know
		return leftOut
	}
	first, _, hasMore := strings.Cut(input, "\n")
	steps, _ := shell.Parse(input)
	inPowerShell, _ := shell.Parse(shell.FromPowerShell(input))
	steps = append(steps, inPowerShell...)
	spellsContent := func(step shell.Step) bool {
		hasScript := slices.Contains(step.Args, "-c") || slices.Contains(step.Args, "-e")
		return step.InPlace() || step.Program() == "echo" || step.Program() == "printf" || hasScript || step.Input != "" && !hasMore
	}
	switch {
	case slices.ContainsFunc(steps, spellsContent):
		return steps[0].Program() + " " + leftOut
	case hasMore:
		return first + "\n" + leftOut
	}
	return input
}

// withoutQuotedFiles masks what a diff or a search printed of hidden files.
func (m *Masker) withoutQuotedFiles(output string) string {
	if len(m.hidden) == 0 {
		return output
	}
	var out strings.Builder
	inHidden, underHidden := false, false
	for line := range strings.Lines(output) {
		// A search prints FILE:TEXT, or FILE-NUMBER-TEXT for context, or NUMBER:TEXT under the file's name.
		bare := strings.TrimSpace(line)
		file, _, isMatch := strings.Cut(bare, ":")
		if at := contextNumber().FindStringIndex(file); at != nil && m.isHiddenName(file[:at[0]]) {
			file, isMatch = file[:at[0]], true
		}
		number := bare[:len(bare)-len(strings.TrimLeft(bare, "0123456789"))]
		switch {
		case strings.HasPrefix(line, "diff --git ") || strings.HasPrefix(line, "==> "):
			if inHidden = m.namesHidden(line, ""); inHidden {
				line += leftOut + "\n"
			}
		case inHidden:
			continue
		case underHidden && number != "":
			line = number + ":" + leftOut + "\n"
		case isMatch && m.isHiddenName(file):
			line = file + ":" + leftOut + "\n"
		case bare != "--":
			underHidden = m.isHiddenName(bare)
		}
		out.WriteString(line)
	}
	return out.String()
}

var contextNumber = lazy.Regexp(`-\d+-`)

// isHiddenName reports whether text is one hidden path, and no more.
func (m *Masker) isHiddenName(text string) bool {
	return m.hidesWord(text) && (!strings.Contains(text, " ") || slices.Contains(m.spaced, strings.TrimPrefix(text, "./")))
}
