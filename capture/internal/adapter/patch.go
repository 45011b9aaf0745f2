package adapter

import (
	"fmt"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
)

// ParsePatch reads the "*** Begin Patch" format of OpenAI's models. It gives no line numbers.
func ParsePatch(text string) (files []diff.File) {
	var body strings.Builder
	finish := func() {
		if last := len(files) - 1; last >= 0 && files[last].Op == diff.Added {
			content := strings.ReplaceAll("\n"+body.String(), "\n+", "\n")[1:]
			files[last] = diff.Compare(files[last].Path, diff.Added, nil, []byte(content))
		} else if last >= 0 {
			files[last].Hunks, files[last].Opaque = Hunks("@@\n"+body.String()), files[last].Op == diff.Deleted
		}
		body.Reset()
	}
	ops := map[string]diff.Op{"*** Add File": diff.Added, "*** Update File": diff.Modified, "*** Delete File": diff.Deleted}
	for line := range strings.Lines(text) {
		directive, name, _ := strings.Cut(strings.TrimRight(line, " \r\n"), ": ")
		if directive == "*** End Patch" {
			break
		}
		switch op := ops[directive]; {
		case op != "":
			finish()
			files = append(files, diff.File{Path: name, Op: op})
		case directive == "*** Move to" && len(files) > 0:
			moved := &files[len(files)-1]
			moved.Op, moved.OldPath, moved.Path = diff.Renamed, moved.Path, name
		case !strings.HasPrefix(line, "*** "):
			body.WriteString(line)
		}
	}
	finish()
	return files
}

// Hunks reads the hunks of one file's diff. Agents' diffs are too loose for diff.Parse: counts are wrong or missing.
func Hunks(diff string) (hunks []diff.Hunk) {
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

func hunkAt(header string) (hunk diff.Hunk) {
	ranges, scope, numbered := strings.Cut(header[2:], "@@")
	if !numbered {
		return diff.Hunk{Scope: strings.TrimSpace(ranges)}
	}
	before, after, _ := strings.Cut(ranges, "+")
	_, _ = fmt.Sscanf(before, " -%d", &hunk.OldStart)
	_, _ = fmt.Sscanf(after, "%d", &hunk.NewStart)
	hunk.Scope = strings.TrimSpace(scope)
	return hunk
}
