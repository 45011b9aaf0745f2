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

// fence follows a reply's code blocks. Aider has the model use longer fences, or tags, when a file holds the usual ones.
type fence struct {
	// closer ends the open block. It is "" outside one.
	closer string
	// editing means between an edit's markers, where any line is the file's.
	editing bool
}

// crosses takes the next line, and reports whether it opens or closes a block.
func (f *fence) crosses(line string) bool {
	wasOpen := f.isOpen()
	switch {
	case !wasOpen:
		f.closer = closerOf(line)
	case isMarker(line, '<'), isMarker(line, '>'):
		f.editing = line[0] == '<'
	case !f.editing && strings.HasPrefix(line, f.closer):
		f.closer = ""
	}
	return f.isOpen() != wasOpen
}

func (f *fence) isOpen() bool { return f.closer != "" }

func closerOf(line string) string {
	if strings.HasPrefix(line, "```") {
		return line[:len(line)-len(strings.TrimLeft(line, "`"))]
	}
	for _, tag := range []string{"source", "code", "pre", "codeblock", "sourcecode"} {
		if closer := "</" + tag + ">"; strings.HasPrefix(line, "<"+tag+">") && !strings.Contains(line, closer) {
			return closer
		}
	}
	return ""
}

func readReply(lines []string) *reply {
	r := &reply{blocks: map[string][]string{}}
	var prose, block []string
	name, thinking, code := "", false, fence{}
	for _, line := range lines {
		switch crossed := !thinking && code.crosses(line); {
		case strings.HasPrefix(line, "<thinking-content-"), strings.HasPrefix(line, "</thinking-content-"):
			thinking = line[1] != '/'
		case thinking:
		case crossed && code.isOpen():
			if last := len(prose) - 1; last >= 0 && prose[last] != "" && !strings.Contains(prose[last], " ") {
				name, prose = strings.Trim(prose[last], "`*:"), prose[:last]
			}
			block = nil
		case crossed:
			if len(block) > 1 && isMarker(block[1], '<') { // the diff-fenced format names the file inside
				name = block[0]
			}
			r.blocks[name] = append(r.blocks[name], strings.Join(block, "\n")+"\n")
		case code.isOpen():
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
