package diff

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/internal/plaintext"
)

// Limits on a unified diff.
const (
	mostDiffBytes = 256 << 20
	mostDiffLines = 5_000_000
)

// Parse reads a unified diff, from git or from diff -u. Of a series of patches it returns the net change.
// Empty input is an empty change.
func Parse(r io.Reader) ([]File, error) {
	lines, err := diffLines(r)
	if len(lines) == 0 {
		return nil, err
	}
	p := diffParser{lines: lines}
	p.fromGit = slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, gitHeader) })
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
	if p.mailed {
		return Squash(p.files)
	}
	return squashInEitherOrder(p.files)
}

const gitHeader = "diff --git "

var (
	mailStart = lazy.Regexp(`^From [0-9a-f]{40,64} `)
	// unshownChange is how diff tells of a change whose lines it leaves out.
	unshownChange = lazy.Regexp(`^(Only in .+: |Common subdirectories: |File .+ while file |(Files|Symbolic links) .+ differ$)`)
	otherFormat   = lazy.Regexp(`^(\*{15}|\d+(,\d+)?[acd]\d+(,\d+)?$)`)
	nameEnd       = lazy.Regexp(`\t| +\d{4}-\d\d-\d\d \d\d:|$`)
	// absentStamp is what follows the name of a side that may not exist: nothing, the epoch, or Subversion's words.
	absentStamp = lazy.Regexp(`^$|\b(1970|1969|nonexistent|revision 0)\b`)
)

func diffLines(r io.Reader) ([]string, error) {
	data, err := io.ReadAll(io.LimitReader(plaintext.Reader(r), mostDiffBytes+1))
	switch {
	case err != nil || len(bytes.TrimSpace(data)) == 0:
		return nil, err
	case len(data) > mostDiffBytes:
		return nil, fmt.Errorf("larger than %d MiB", mostDiffBytes>>20)
	}
	if bytes.HasPrefix(data, []byte("\x1b[")) || bytes.Contains(data, []byte("\n\x1b[")) {
		data = []byte(plaintext.WithoutTerminalCodes(string(data)))
	}
	text := strings.TrimSuffix(normalize(data), "\n")
	if !strings.Contains(strings.TrimSpace(text), "\n") { // elsewhere, a lone CR is part of a file's line
		text = strings.ReplaceAll(strings.TrimSuffix(text, "\r"), "\r", "\n")
	}
	if strings.Count(text, "\n") >= mostDiffLines {
		return nil, fmt.Errorf("more than %d million lines", mostDiffLines/1_000_000)
	}
	return strings.Split(text, "\n"), nil
}

var errLongHunk = errors.New("the hunk is longer than its header says")

// diffPart is what the parser read last.
type diffPart int

const (
	inProse     diffPart = iota // anything around the diff, such as a commit's message
	inMail                      // the message of format-patch, which is not indented and may quote anything
	inGitHeader                 // a "diff --git" line has opened the last file
	inFile
	afterHunk
)

type diffParser struct {
	lines []string
	next  int
	files []File
	part  diffPart
	// fromGit means that git wrote the diff, mailed that format-patch did, and ofFolders that diff compared two folders.
	fromGit, mailed, ofFolders bool
	// mayBeNew and mayBeGone allow an empty side of the last file to be an absent one, as diff -N shows it.
	mayBeNew, mayBeGone bool
}

func (p *diffParser) step() error {
	line := strings.TrimRight(p.lines[p.next], " \t\r")
	p.next++
	switch {
	case strings.HasPrefix(line, gitHeader) && p.next == len(p.lines):
		return errors.New("the diff is cut off after a header")
	case strings.HasPrefix(line, gitHeader):
		p.files, p.part = append(p.files, File{Path: gitHeaderPath(line[len(gitHeader):]), Op: Modified}), inGitHeader
		p.mayBeNew, p.mayBeGone = false, false
	case p.fromGit && strings.HasPrefix(line, "From ") && mailStart().MatchString(line):
		p.part, p.mailed = inMail, true
	case p.part == inMail:
	case strings.HasPrefix(line, "diff --cc "), strings.HasPrefix(line, "diff --combined "), strings.HasPrefix(line, "@@@ "):
		return errors.New("a merge's combined diff cannot be judged; diff against one parent")
	case strings.HasPrefix(p.lines[p.next-1], "--- ") && p.next < len(p.lines) && strings.HasPrefix(p.lines[p.next], "+++ "):
		p.names(line[3:], p.lines[p.next][3:])
		p.next++
	case strings.HasPrefix(line, "@@ -"):
		return p.hunk(line)
	case p.part == inGitHeader:
		extendedHeader(&p.files[len(p.files)-1], line)
	case strings.HasPrefix(line, "Binary files ") && strings.HasSuffix(line, " differ"):
		before, after, _ := strings.Cut(strings.TrimSuffix(line[len("Binary files"):], " differ"), " and ")
		p.names(before, after)
		p.files[len(p.files)-1].Opaque = true
	case line == "" || line[0] == ' ' || line[0] == '\\':
	case p.part == afterHunk && (line[0] == '+' || line[0] == '-' && !endsMail(line)):
		return errLongHunk
	case !p.fromGit && unshownChange().MatchString(line):
		return fmt.Errorf("%.80q tells of a change without showing it; make the diff with diff -ruN", line)
	case !p.fromGit && otherFormat().MatchString(line):
		return errors.New("this is diff's context or normal format, not a unified diff; make it with diff -u")
	default:
		p.part, p.ofFolders = inProse, p.ofFolders || strings.HasPrefix(line, "diff -")
	}
	return nil
}

// endsMail recognises the line above a signature, and a MIME boundary.
func endsMail(line string) bool {
	return strings.Trim(line, "-") == "" || strings.HasPrefix(line, "--------")
}

// names reads what follows "---" and "+++".
func (p *diffParser) names(oldSide, newSide string) {
	before, oldStamp := headerName(oldSide)
	after, newStamp := headerName(newSide)
	if p.part != inGitHeader {
		p.files = append(p.files, File{Op: Modified})
		p.mayBeNew, p.mayBeGone = absentStamp().MatchString(oldStamp), absentStamp().MatchString(newStamp)
	}
	p.part = inFile
	file := &p.files[len(p.files)-1]
	shared := sharedEnd(before, after)
	switch {
	case after == "/dev/null":
		file.Op, file.Path = Deleted, cmp.Or(file.Path, withoutSide(before))
	case before == "/dev/null":
		file.Op, file.Path = Added, cmp.Or(file.Path, withoutSide(after))
	case p.ofFolders && !p.fromGit && shared != "":
		file.Path = shared
	default:
		file.Path = cmp.Or(file.Path, commonName(before, after), withoutSide(after))
	}
}

// commonName returns the file that two names stand for, if they are the same or differ only in their first folder.
func commonName(before, after string) string {
	_, belowOld, _ := strings.Cut(before, "/")
	_, belowNew, _ := strings.Cut(after, "/")
	switch {
	case before == after: // --no-prefix
		return after
	case belowOld == belowNew:
		return belowNew
	}
	return ""
}

// sharedEnd returns a file's path within two copies of a tree, wherever those are.
func sharedEnd(before, after string) string {
	a, b := strings.Split(before, "/"), strings.Split(after, "/")
	n := 0
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return strings.Join(b[len(b)-n:], "/")
}

func extendedHeader(file *File, line string) {
	switch {
	case strings.HasPrefix(line, "new file mode"):
		file.Op = Added
	case strings.HasPrefix(line, "deleted file mode"):
		file.Op = Deleted
	case strings.HasPrefix(line, "rename from "):
		file.Op, file.OldPath = Renamed, unquoted(line[len("rename from "):])
	case strings.HasPrefix(line, "rename to "):
		file.Path = unquoted(line[len("rename to "):])
	case strings.HasPrefix(line, "copy to "):
		file.Op, file.Path = Added, unquoted(line[len("copy to "):])
	case strings.HasPrefix(line, "Binary files "), line == "GIT binary patch":
		_, after, _ := strings.Cut(strings.TrimSuffix(line, " differ"), " and ")
		file.Opaque, file.Path = true, cmp.Or(file.Path, withoutSide(unquoted(after)))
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
	if p.mayBeNew && oldStart+oldLeft == 0 {
		file.Op = Added
	} else if p.mayBeGone && newStart+newLeft == 0 {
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
			return errors.New("the hunk is shorter than its header says, or the diff was made with --word-diff")
		}
		if oldLeft < 0 || newLeft < 0 {
			return errLongHunk
		}
		hunk.Lines = append(hunk.Lines, line)
	}
	if !slices.ContainsFunc(hunk.Lines, func(line string) bool { return line[0] != ' ' }) {
		return errors.New("the hunk adds and removes no line; the diff is cut off, or was made with --word-diff")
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

// gitHeaderPath returns "" unless both names are of one file. Later lines name any other.
func gitHeaderPath(names string) string {
	middle := len(names) / 2
	return commonName(unquoted(names[:middle]), unquoted(names[middle:]))
}

func headerName(text string) (name, stamp string) {
	end := nameEnd().FindStringIndex(text)[0]
	return unquoted(text[:end]), strings.TrimSpace(text[end:])
}

func unquoted(name string) string {
	name = strings.Trim(name, " ")
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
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
