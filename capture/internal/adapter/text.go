package adapter

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/plaintext"
)

// MaxRow is the longest transcript line that is read.
const MaxRow = 128 << 20

// MaxOutput is how much of a command's output is kept.
const MaxOutput = 256 << 10

// Shorten cuts the middle out of a long output: runners print their tally last.
func Shorten(output string) string {
	if len(output) <= MaxOutput {
		return output
	}
	head, tail := output[:MaxOutput/4], output[len(output)-MaxOutput*3/4:]
	// Half a line may be a secret without the name that gives it away.
	head, tail = head[:strings.LastIndexAny(head, "\n ")+1], tail[strings.IndexByte(tail[:len(tail)/2], '\n')+1:]
	return head + "\n[... cut by orunmila ...]\n" + tail
}

// FileEnd returns the last MaxOutput bytes of a regular file, or "".
func FileEnd(path string) string {
	data, _ := excerpt(path, -MaxOutput)
	return string(data)
}

// excerpt returns the first size bytes of a regular file, or the last if size is negative, and whether those are all of it.
func excerpt(path string, size int64) (data []byte, whole bool) {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, false
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, false
	}
	defer file.Close()
	data, start := make([]byte, min(max(size, -size), info.Size())), int64(0)
	if size < 0 {
		start = info.Size() - int64(len(data))
	}
	n, _ := file.ReadAt(data, start)
	return bytes.TrimPrefix(data[:n], []byte("\ufeff")), int64(n) == info.Size()
}

// LastLines returns the whole lines among the last size bytes of a regular file.
func LastLines(path string, size int64) []byte {
	data, whole := excerpt(path, -size)
	if !whole {
		_, data, _ = bytes.Cut(data, []byte{'\n'})
	}
	return data
}

// Between returns the text inside the first <tag>, or all of the text if there is none.
func Between(text, tag string) string {
	if _, rest, found := strings.Cut(text, "<"+tag+">"); found {
		text, _, _ = strings.Cut(rest, "</"+tag+">")
	}
	return strings.TrimSpace(text)
}

// Exists reports whether any of the paths exists.
func Exists(paths ...string) bool {
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			return true
		}
	}
	return false
}

// Replacement returns the hunks of an edit whose place in its file is unknown. Their line numbers are 0.
func Replacement(before, after string) []diff.Hunk {
	hunks := diff.Compare("", diff.Modified, []byte(before), []byte(after)).Hunks
	for i := range hunks {
		hunks[i].OldStart, hunks[i].NewStart = 0, 0
	}
	return hunks
}

// Placed finds the hunks that have no line numbers in the file's content after the change. An edit tool may
// replace a part of a line, and only whole lines can be matched with a diff.
func Placed(change diff.File, content []byte) diff.File {
	text, hunks := strings.ReplaceAll(string(content), "\r\n", "\n"), change.Hunks
	change.Hunks = nil
	for _, hunk := range hunks {
		before, after := side(hunk, '-'), side(hunk, '+')
		head, tail, found := strings.Cut(text, after)
		if hunk.NewStart > 0 || after == "" || !found || strings.Contains(tail, after) {
			change.Hunks = append(change.Hunks, hunk)
			continue
		}
		left, above := head[strings.LastIndexByte(head, '\n')+1:], strings.Count(head, "\n")
		right, _, _ := strings.Cut(tail, "\n")
		placed := []diff.Hunk{{OldStart: 1, NewStart: 1, Scope: hunk.Scope, Lines: hunk.Lines}}
		if left+right != "" {
			placed = diff.Compare("", diff.Modified, []byte(left+before+right), []byte(left+after+right)).Hunks
		}
		for _, whole := range placed {
			whole.OldStart, whole.NewStart = whole.OldStart+above, whole.NewStart+above
			change.Hunks = append(change.Hunks, whole)
		}
	}
	return change
}

// side returns a hunk's text before it, for '-', or after it, for '+'.
func side(hunk diff.Hunk, mark byte) string {
	var lines []string
	for _, line := range hunk.Lines {
		if line != "" && (line[0] == mark || line[0] == ' ') {
			lines = append(lines, line[1:])
		}
	}
	return strings.Join(lines, "\n")
}

// WithoutLineNumbers undoes the numbering that read tools show to a model.
func WithoutLineNumbers(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		rest := strings.TrimLeft(line, " 0123456789")
		numbered := strings.TrimSpace(line[:len(line)-len(rest)]) != ""
		if plain := strings.TrimPrefix(strings.TrimPrefix(rest, "→"), "\t"); plain != rest && numbered {
			line = plain
		}
		out.WriteString(line)
	}
	return out.String()
}

// Text drops a byte-order mark, and decodes UTF-16 if one announces it.
func Text(r io.Reader) io.Reader {
	buffered := bufio.NewReaderSize(r, 64<<10) // the decoder asks for only 4 KB at a time
	return plaintext.Reader(buffered)
}
