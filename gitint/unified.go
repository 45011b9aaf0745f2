package gitint

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ParseDiff reads a unified diff, from git or from diff -u. Empty input is an empty change.
func ParseDiff(r io.Reader) ([]File, error) {
	data, err := io.ReadAll(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	text := normalize(data)
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	p := diffParser{lines: strings.Split(strings.TrimSuffix(text, "\n"), "\n")}
	for p.next < len(p.lines) {
		if err := p.step(); err != nil {
			return nil, fmt.Errorf("line %d: %w", p.next, err)
		}
	}
	if len(p.files) == 0 {
		return nil, errors.New(`not a unified diff: no "diff --git" or "---" and "+++" header`)
	}
	for i, file := range p.files {
		if len(file.Hunks) > 0 && file.Hunks[0].NewStart <= 1 {
			p.files[i].Generated = hasGeneratedHeader([]byte(strings.Join(file.Hunks[0].Lines, "\n")))
		}
	}
	return p.files, nil
}

type diffParser struct {
	lines    []string
	next     int
	files    []File
	inHeader bool // a "diff --git" line has opened the last file, and no hunk has followed
}

func (p *diffParser) step() error {
	line := strings.TrimRight(p.lines[p.next], " ")
	p.next++
	switch {
	case strings.HasPrefix(line, "diff --git "):
		p.files, p.inHeader = append(p.files, File{Path: gitHeaderPath(line[len("diff --git "):]), Op: Modified}), true
	case strings.HasPrefix(line, "diff --cc "), strings.HasPrefix(line, "@@@ "):
		return errors.New("a merge's combined diff cannot be judged; diff against one parent")
	case strings.HasPrefix(line, "--- ") && p.next < len(p.lines) && strings.HasPrefix(p.lines[p.next], "+++ "):
		p.names(headerName(line[4:]), headerName(p.lines[p.next][4:]))
		p.next++
	case strings.HasPrefix(line, "@@ "):
		return p.hunk(line)
	case p.inHeader:
		extendedHeader(&p.files[len(p.files)-1], line)
	}
	return nil
}

func (p *diffParser) names(before, after string) {
	if !p.inHeader {
		p.files = append(p.files, File{Op: Modified})
	}
	p.inHeader = false
	file := &p.files[len(p.files)-1]
	switch {
	case after == "/dev/null":
		file.Op, file.Path = Deleted, withoutSide(before)
	case before == "/dev/null":
		file.Op, file.Path = Added, withoutSide(after)
	case before == after: // --no-prefix
		file.Path = after
	case file.Op != Renamed:
		file.Path = withoutSide(after)
	}
}

func extendedHeader(file *File, line string) {
	switch {
	case strings.HasPrefix(line, "new file mode"):
		file.Op = Added
	case strings.HasPrefix(line, "deleted file mode"):
		file.Op = Deleted
	case strings.HasPrefix(line, "rename from "):
		file.Op, file.OldPath = Renamed, headerName(line[len("rename from "):])
	case strings.HasPrefix(line, "rename to "):
		file.Path = headerName(line[len("rename to "):])
	case strings.HasPrefix(line, "copy to "):
		file.Op, file.Path = Added, headerName(line[len("copy to "):])
	case strings.HasPrefix(line, "Binary files "), line == "GIT binary patch":
		file.Opaque = true
	}
}

func (p *diffParser) hunk(header string) error {
	ranges, scope, closed := strings.Cut(header[len("@@ "):], " @@")
	before, after, _ := strings.Cut(ranges, " ")
	oldStart, oldLeft, errOld := lineRange(strings.TrimPrefix(before, "-"))
	newStart, newLeft, errNew := lineRange(strings.TrimPrefix(after, "+"))
	if !closed || errOld != nil || errNew != nil {
		return errors.New("malformed hunk header")
	}
	if len(p.files) == 0 {
		return errors.New("a hunk comes before any file header")
	}
	hunk := Hunk{OldStart: oldStart, NewStart: newStart, Scope: strings.TrimSpace(scope)}
	for oldLeft > 0 || newLeft > 0 {
		if p.next == len(p.lines) {
			if oldLeft == newLeft && oldLeft <= contextLines { // an editor trimmed blank context from the end
				break
			}
			return errors.New("the diff is cut off inside a hunk")
		}
		line := p.lines[p.next]
		p.next++
		if line == "" {
			line = " "
		}
		switch line[0] {
		case '\\':
			continue
		case '+':
			newLeft--
		case '-':
			oldLeft--
		case ' ':
			oldLeft, newLeft = oldLeft-1, newLeft-1
		default:
			return errors.New("the hunk is shorter than its header says")
		}
		hunk.Lines = append(hunk.Lines, line)
	}
	file := &p.files[len(p.files)-1]
	file.Hunks, p.inHeader = append(file.Hunks, hunk), false
	return nil
}

func lineRange(text string) (start, count int, err error) {
	first, length, hasLength := strings.Cut(text, ",")
	if start, err = strconv.Atoi(first); err != nil || !hasLength {
		return start, 1, err
	}
	count, err = strconv.Atoi(length)
	return start, count, err
}

// gitHeaderPath relies on both names being the same; a rename is named by later lines.
func gitHeaderPath(names string) string {
	return withoutSide(headerName(names[min(len(names), len(names)/2+1):]))
}

func headerName(text string) string {
	name, _, _ := strings.Cut(text, "\t")
	name = strings.TrimRight(name, " ")
	if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return unquoted
	}
	return name
}

// withoutSide drops git's a/ and b/, and the letters of diff.mnemonicPrefix.
func withoutSide(name string) string {
	if len(name) > 2 && name[1] == '/' && strings.IndexByte("abciow", name[0]) >= 0 {
		return name[2:]
	}
	return name
}
