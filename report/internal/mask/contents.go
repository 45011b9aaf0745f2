package mask

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/secret"
)

// File masks one file's change. A file that was moved out of a hidden path is hidden too.
func (m *Masker) File(file gitint.File) gitint.File {
	if m.Hides(file.Path) || m.Hides(file.OldPath) {
		m.foundPath(file.Path)
		return gitint.File{Path: Redacted, Op: file.Op, Opaque: true}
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
	contents, onlySecrets := make([]string, len(lines)), secret.File(name)
	for i, line := range lines {
		if contents[i] = strings.ReplaceAll(line[min(1, len(line)):], "\n", " "); onlySecrets {
			contents[i] = m.secretLine(contents[i])
		}
	}
	masked := strings.Split(m.Text(strings.Join(contents, "\n")), "\n")
	for i := range masked {
		masked[i] = lines[i][:min(1, len(lines[i]))] + masked[i]
	}
	return masked
}

// secretLine masks a line of a file that holds nothing but secrets. A setting keeps its name.
func (m *Masker) secretLine(line string) string {
	if strings.TrimSpace(line) == "" {
		return line
	}
	name, value, ok := secret.Setting(line)
	if !ok {
		name, value = "", line
	}
	m.foundSecret(cmp.Or(secret.Telling(value), value))
	return name + secret.Mark
}

// Call masks a call's input and output. dir is where it ran.
func (m *Masker) Call(input, dir, output string) (maskedInput, maskedOutput string) {
	switch {
	case m.namesHidden(input, dir) || dir != "" && m.Hides(dir+"/"):
		if input = m.withoutWritten(input); output != "" {
			output = leftOut
		}
	case namesSecretFile(input):
		input, output = m.withoutSecretLines(input, false), m.withoutSecretLines(m.withoutQuotedFiles(output), printsOnlySecrets(input))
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
	steps, parsed := capture.ParseCommand(input)
	spellsContent := func(step capture.Step) bool {
		return step.InPlace() || step.Program() == "echo" || step.Program() == "printf" || slices.Contains(step.Args, "-c") || slices.Contains(step.Args, "-e")
	}
	switch {
	case parsed && slices.ContainsFunc(steps, spellsContent):
		return steps[0].Program() + " " + leftOut
	case hasMore:
		return first + "\n" + leftOut
	}
	return input
}

func namesSecretFile(line string) bool {
	if !slices.ContainsFunc([]string{".env", ".pem", ".key", ".p8", ".netrc", ".pgpass", "id_"}, func(cue string) bool { return strings.Contains(line, cue) }) {
		return false
	}
	return slices.ContainsFunc(strings.FieldsFunc(line, endsWord), secret.File)
}

// printsOnlySecrets reports whether a command line does no more than print secret files.
func printsOnlySecrets(line string) bool {
	steps, _ := capture.ParseCommand(line)
	return len(steps) > 0 && slices.Contains([]string{"cat", "head", "tail", "sed"}, steps[0].Program()) && slices.ContainsFunc(steps[0].Operands(), secret.File) &&
		!slices.ContainsFunc(steps[:len(steps)-1], func(step capture.Step) bool { return !step.Piped })
}

// withoutSecretLines masks the lines that are settings, or all of them.
func (m *Masker) withoutSecretLines(text string, all bool) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if _, _, ok := secret.Setting(line); ok || all {
			lines[i] = m.secretLine(line)
		}
	}
	return strings.Join(lines, "\n")
}

// withoutQuotedFiles masks what a diff or a search printed of hidden files and of secret ones.
func (m *Masker) withoutQuotedFiles(output string) string {
	if len(m.hidden) == 0 && !strings.Contains(output, ".env") {
		return output
	}
	var out strings.Builder
	inHidden, inSecret, underHidden := false, false, false
	for line := range strings.Lines(output) {
		// A search prints FILE:TEXT, or FILE-NUMBER-TEXT for context, or NUMBER:TEXT under the file's name.
		bare := strings.TrimSpace(line)
		file, _, isMatch := strings.Cut(bare, ":")
		if at := contextNumber().FindStringIndex(file); at != nil && (m.isHiddenName(file[:at[0]]) || secret.File(file[:at[0]])) {
			file, isMatch = file[:at[0]], true
		}
		number := bare[:len(bare)-len(strings.TrimLeft(bare, "0123456789"))]
		_, _, isSetting := secret.Setting(bare)
		switch {
		case strings.HasPrefix(line, "diff --git ") || strings.HasPrefix(line, "==> "):
			if inHidden, inSecret = m.namesHidden(line, ""), namesSecretFile(line); inHidden {
				line += leftOut + "\n"
			}
		case inHidden:
			continue
		case isSetting && (inSecret || isMatch && secret.File(file)):
			line = m.secretLine(line) + "\n"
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

var contextNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`-\d+-`) })

// isHiddenName reports whether text is one hidden path, and no more.
func (m *Masker) isHiddenName(text string) bool {
	return m.hidesWord(text) && (!strings.Contains(text, " ") || slices.Contains(m.spaced, strings.TrimPrefix(text, "./")))
}
