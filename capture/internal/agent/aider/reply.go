package aider

import (
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/internal/diff"
)

// reply is what the model wrote, with its edits apart from its words.
type reply struct {
	prose string
	// blocks holds the code blocks under the line that stands before each, which names the file.
	blocks  map[string][]string
	applied bool
}

func readReply(lines []string) *reply {
	r := &reply{blocks: map[string][]string{}}
	var prose, block []string
	name, fenced, thinking := "", false, false
	for _, line := range lines {
		switch fence := strings.HasPrefix(line, "```"); {
		case strings.HasPrefix(line, "<thinking-content-"), strings.HasPrefix(line, "</thinking-content-"):
			thinking = line[1] != '/'
		case thinking:
		case fence && !fenced:
			if last := len(prose) - 1; last >= 0 && prose[last] != "" && !strings.Contains(prose[last], " ") {
				name, prose = strings.Trim(prose[last], "`*:"), prose[:last]
			}
			fenced, block = true, nil
		case fence:
			if len(block) > 1 && isMarker(block[1], '<') { // the diff-fenced format names the file inside
				name = block[0]
			}
			fenced, r.blocks[name] = false, append(r.blocks[name], strings.Join(block, "\n")+"\n")
		case fenced:
			block = append(block, line)
		default:
			prose = append(prose, line)
		}
	}
	r.prose = strings.TrimSpace(strings.Join(prose, "\n"))
	return r
}

// change returns the file's search-and-replace edits. Of other edit formats, only the file's name is taken.
func (r *reply) change(file string) diff.File {
	change := diff.File{Path: file, Op: diff.Modified}
	for _, block := range r.blocks[file] {
		var before, after strings.Builder
		var side *strings.Builder
		for line := range strings.Lines(block) {
			switch {
			case isMarker(line, '<'):
				before.Reset()
				after.Reset()
				side = &before
			case isMarker(line, '=') && side == &before:
				side = &after
			case isMarker(line, '>') && side == &after:
				change.Hunks, side = append(change.Hunks, adapter.Replacement(before.String(), after.String())...), nil
			case side != nil:
				side.WriteString(line)
			}
		}
	}
	change.Opaque = len(change.Hunks) == 0
	return change
}

func isMarker(line string, sign rune) bool {
	rest := strings.TrimLeft(line, string(sign))
	width := len(line) - len(rest)
	rest = strings.TrimSpace(rest)
	return width >= 5 && width <= 9 && (rest == "" || rest == "SEARCH" || rest == "REPLACE")
}
