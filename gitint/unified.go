package gitint

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on a unified diff.
const (
	mostDiffBytes = 256 << 20
	mostDiffLines = 5_000_000
)

// ParseDiff reads a unified diff, from git or from diff -u. Empty input is an empty change.
func ParseDiff(r io.Reader) ([]File, error) {
	lines, err := diffLines(r)
	if len(lines) == 0 {
		return nil, err
	}
	p := diffParser{lines: lines}
	for p.next < len(p.lines) {
		if err := p.step(); err != nil {
			return nil, fmt.Errorf("line %d: %w", p.next, err)
		}
	}
	if len(p.files) == 0 {
		return nil, errors.New(`not a unified diff: no "diff --git" or "---" and "+++" header`)
	}
	for i, file := range p.files {
		if file.Path == "" {
			return nil, errors.New("a header names no file")
		}
		if len(file.Hunks) > 0 && file.Hunks[0].NewStart <= 1 {
			p.files[i].Generated = hasGeneratedHeader([]byte(strings.Join(file.Hunks[0].Lines, "\n")))
		}
	}
	return p.files, nil
}

func diffLines(r io.Reader) ([]string, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), mostDiffBytes+1))
	switch {
	case err != nil || len(bytes.TrimSpace(data)) == 0:
		return nil, err
	case len(data) > mostDiffBytes:
		return nil, fmt.Errorf("larger than %d MiB", mostDiffBytes>>20)
	case bytes.Count(data, []byte{'\n'}) > mostDiffLines:
		return nil, fmt.Errorf("more than %d million lines", mostDiffLines/1_000_000)
	}
	return strings.Split(strings.TrimSuffix(normalize(data), "\n"), "\n"), nil
}

var errLongHunk = errors.New("the hunk is longer than its header says")

// diffPart is what the parser read last.
type diffPart int

const (
	inProse     diffPart = iota // anything around the diff, such as a commit's message
	inGitHeader                 // a "diff --git" line has opened the last file
	inPlainFile                 // "---" and "+++" lines alone have opened it
	inGitFile
	afterHunk
)

type diffParser struct {
	lines []string
	next  int
	files []File
	part  diffPart
}

func (p *diffParser) step() error {
	line := strings.TrimRight(p.lines[p.next], " ")
	p.next++
	switch {
	case strings.HasPrefix(line, "diff --git ") && p.next == len(p.lines):
		return errors.New("the diff is cut off after a header, or its lines do not end in LF or CRLF")
	case strings.HasPrefix(line, "diff --git "):
		p.files, p.part = append(p.files, File{Path: gitHeaderPath(line[len("diff --git "):]), Op: Modified}), inGitHeader
	case strings.HasPrefix(line, "\x1b["):
		return errors.New("the diff holds colour codes; make it with --no-color")
	case strings.HasPrefix(line, "diff --cc "), strings.HasPrefix(line, "@@@ "):
		return errors.New("a merge's combined diff cannot be judged; diff against one parent")
	case strings.HasPrefix(p.lines[p.next-1], "--- ") && p.next < len(p.lines) && strings.HasPrefix(p.lines[p.next], "+++ "):
		p.names(headerName(line[3:]), headerName(p.lines[p.next][3:]))
		p.next++
	case strings.HasPrefix(line, "@@ -"):
		return p.hunk(line)
	case p.part == inGitHeader:
		extendedHeader(&p.files[len(p.files)-1], line)
	case strings.HasPrefix(line, "Binary files ") && strings.HasSuffix(line, " differ"):
		before, after, _ := strings.Cut(strings.TrimSuffix(line[len("Binary files"):], " differ"), " and ")
		p.names(headerName(before), headerName(after))
		p.files[len(p.files)-1].Opaque = true
	case line == "" || line[0] == ' ' || line[0] == '\\':
	case p.part == afterHunk && (line[0] == '+' || line[0] == '-' && strings.Trim(line, "-") != ""): // dashes alone end an e-mail
		return errLongHunk
	default:
		p.part = inProse
	}
	return nil
}

func (p *diffParser) names(before, after string) {
	if p.part == inGitHeader {
		p.part = inGitFile
	} else {
		p.files, p.part = append(p.files, File{Op: Modified}), inPlainFile
	}
	file := &p.files[len(p.files)-1]
	_, belowOld, _ := strings.Cut(before, "/")
	_, belowNew, _ := strings.Cut(after, "/")
	switch {
	case after == "/dev/null":
		file.Op, file.Path = Deleted, withoutSide(before)
	case before == "/dev/null":
		file.Op, file.Path = Added, withoutSide(after)
	case file.Op == Renamed:
	case before == after: // --no-prefix
		file.Path = after
	case belowOld == belowNew && belowNew != "": // two copies of a tree
		file.Path = belowNew
	default:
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
	if !closed || errOld != nil || errNew != nil || min(oldStart, oldLeft, newStart, newLeft) < 0 {
		return errors.New("malformed hunk header")
	}
	if len(p.files) == 0 {
		return errors.New("a hunk comes before any file header")
	}
	file := &p.files[len(p.files)-1]
	if p.part == inPlainFile && oldStart+oldLeft == 0 { // diff -N shows an absent file as an empty one
		file.Op = Added
	} else if p.part == inPlainFile && newStart+newLeft == 0 {
		file.Op = Deleted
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
		if oldLeft < 0 || newLeft < 0 {
			return errLongHunk
		}
		hunk.Lines = append(hunk.Lines, line)
	}
	file.Hunks, p.part = append(file.Hunks, hunk), afterHunk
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
	name = strings.Trim(name, " ")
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
