package adapter

import (
	"fmt"
	"strings"

	"github.com/orunmila-dev/orunmila/gitint"
)

// ParsePatch reads the "*** Begin Patch" format of OpenAI's models. It gives no line numbers.
func ParsePatch(text string) (files []gitint.File) {
	var body strings.Builder
	finish := func() {
		if last := len(files) - 1; last >= 0 && files[last].Op == gitint.Added {
			content := strings.ReplaceAll("\n"+body.String(), "\n+", "\n")[1:]
			files[last] = gitint.Compare(files[last].Path, gitint.Added, nil, []byte(content))
		} else if last >= 0 {
			files[last].Hunks, files[last].Opaque = Hunks("@@\n"+body.String()), files[last].Op == gitint.Deleted
		}
		body.Reset()
	}
	ops := map[string]gitint.Op{"*** Add File": gitint.Added, "*** Update File": gitint.Modified, "*** Delete File": gitint.Deleted}
	for line := range strings.Lines(text) {
		directive, name, _ := strings.Cut(strings.TrimRight(line, " \r\n"), ": ")
		if directive == "*** End Patch" {
			break
		}
		switch op := ops[directive]; {
		case op != "":
			finish()
			files = append(files, gitint.File{Path: name, Op: op})
		case directive == "*** Move to" && len(files) > 0:
			moved := &files[len(files)-1]
			moved.Op, moved.OldPath, moved.Path = gitint.Renamed, moved.Path, name
		case !strings.HasPrefix(line, "*** "):
			body.WriteString(line)
		}
	}
	finish()
	return files
}

// Hunks reads the hunks of one file's diff. Agents' diffs are too loose for gitint.ParseDiff: counts are wrong or missing.
func Hunks(diff string) (hunks []gitint.Hunk) {
	for line := range strings.Lines(diff) {
		line = strings.TrimRight(line, "\r\n")
		last := len(hunks) - 1
		switch {
		case strings.HasPrefix(line, "@@"):
			if last >= 0 && len(hunks[last].Lines) == 0 {
				hunks = hunks[:last]
			}
			hunks = append(hunks, hunkAt(line))
		case last >= 0 && line != "" && strings.IndexByte("+- ", line[0]) >= 0:
			hunks[last].Lines = append(hunks[last].Lines, line)
		}
	}
	if last := len(hunks) - 1; last >= 0 && len(hunks[last].Lines) == 0 {
		return hunks[:last]
	}
	return hunks
}

func hunkAt(header string) (hunk gitint.Hunk) {
	ranges, scope, numbered := strings.Cut(header[2:], "@@")
	if !numbered {
		return gitint.Hunk{Scope: strings.TrimSpace(ranges)}
	}
	before, after, _ := strings.Cut(ranges, "+")
	_, _ = fmt.Sscanf(before, " -%d", &hunk.OldStart)
	_, _ = fmt.Sscanf(after, "%d", &hunk.NewStart)
	hunk.Scope = strings.TrimSpace(scope)
	return hunk
}
