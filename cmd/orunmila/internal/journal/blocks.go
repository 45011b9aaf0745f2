package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/internal/atomicfile"
)

// The markers of the two kinds of file.
const (
	ledgerMarker = "curtis-audit"
	inboxMarker  = "messenger"
)

// block is a header in an HTML comment, a body, and a closing comment.
type block struct {
	offset, line int
	header, body []byte
	// closed is false if the file ends, or the next block begins, before the closing comment.
	closed bool
}

// readBlocks skips the text between blocks. A block that lost its end does not swallow the next one.
func readBlocks(data []byte, marker string) (blocks []block) {
	opening := regexp.MustCompile(`<!--\s*` + marker + `\s*:`)
	closing := regexp.MustCompile(`<!--\s*/` + marker + `\s*-->`)
	starts := opening.FindAllIndex(data, -1)
	line, counted := 1, 0
	for i, start := range starts {
		end := len(data)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		line, counted = line+bytes.Count(data[counted:start[0]], []byte{'\n'}), start[0]
		b, text := block{offset: start[0], line: line}, data[start[1]:end]
		if at := closing.FindIndex(text); at != nil {
			b.closed, text = true, text[:at[0]]
		}
		b.header, b.body, _ = bytes.Cut(text, []byte("-->"))
		blocks = append(blocks, b)
	}
	return blocks
}

// eachBlock reads a file of any size, if it exists, and returns its mending. last marks the block that mending will close.
func eachBlock(path, marker string, visit func(b block, last bool)) (mend string, err error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer file.Close()
	var data bytes.Buffer
	for {
		_, err := io.CopyN(&data, file, int64(max(batchSize, data.Len())))
		if err != nil && !errors.Is(err, io.EOF) {
			return "", err
		}
		blocks, ended := readBlocks(data.Bytes(), marker), err != nil
		for i, b := range blocks {
			if last := i == len(blocks)-1; !last || ended {
				visit(b, last)
			} else {
				data.Next(b.offset) // it may go on in the next batch
			}
		}
		if ended {
			return mending(data.Bytes(), blocks, marker), nil
		}
	}
}

// inert keeps text from opening or closing a comment. Inside a JSON string, the escapes read back as what they replace.
func inert(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "-->", `--\u003e`), "<!--", `\u003c!--`)
}

// oneLine encodes a struct whose fields are declared in the order of their JSON names.
func oneLine[T vaultEntry | envelope | body | state | capture.Entry](value T) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // these types hold only strings and finite numbers
	return strings.TrimSpace(out.String())
}

func frame(marker, header, body string) string {
	return "<!-- " + marker + ": " + inert(header) + " -->\n" + inert(strings.TrimSpace(body)) + "\n<!-- /" + marker + " -->\n\n"
}

// mending returns what must be appended to a file before a new block, so that no reader takes it for part of an unfinished one.
func mending(data []byte, blocks []block, marker string) string {
	switch n := len(blocks); {
	case n > 0 && !blocks[n-1].closed && blocks[n-1].body == nil:
		return " -->\n<!-- /" + marker + " -->\n\n"
	case n > 0 && !blocks[n-1].closed:
		return "\n<!-- /" + marker + " -->\n\n"
	case len(data) > 0 && data[len(data)-1] != '\n':
		return "\n"
	}
	return ""
}

// appendTo adds text in one write.
func appendTo(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

const batchSize = 256 << 10

// appender adds blocks to a file in batches. No block is split between writes, since other programs may append too.
type appender struct {
	path string
	// preface goes before the first block.
	preface string
	batch   strings.Builder
}

func (a *appender) add(block string) error {
	if a.batch.WriteString(block); a.batch.Len() < batchSize {
		return nil
	}
	return a.flush()
}

func (a *appender) flush() error {
	if a.batch.Len() == 0 {
		return nil
	}
	text := a.preface + a.batch.String()
	*a = appender{path: a.path}
	return appendTo(a.path, text)
}

// replace leaves the old content in place until the new one is whole. Its caller holds a lock.
func replace(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(path, []byte(text), 0o666)
}
