package journal

import (
	"bufio"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
)

// sorter sorts more lines than memory should hold: it writes them to a file in sorted runs, and merges those.
type sorter struct {
	file    *os.File
	out     *bufio.Writer // keeps the first error
	runs    []*sortedRun
	pending []string
	// The pending lines will take up the file from start to end.
	start, end int64
}

type sortedRun struct {
	next string
	rest *bufio.Reader
}

const runSize = 1 << 20

func newSorter(path string) (*sorter, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o600)
	return &sorter{file: file, out: bufio.NewWriter(file)}, err
}

func (s *sorter) discard() {
	_ = s.file.Close()
	_ = os.Remove(s.file.Name())
}

func (s *sorter) add(line string) {
	s.pending, s.end = append(s.pending, line+"\n"), s.end+int64(len(line))+1
	if s.end-s.start >= runSize {
		s.endRun()
	}
}

func (s *sorter) endRun() {
	slices.Sort(s.pending)
	for _, line := range s.pending {
		_, _ = s.out.WriteString(line)
	}
	s.runs = append(s.runs, &sortedRun{rest: bufio.NewReader(io.NewSectionReader(s.file, s.start, s.end-s.start))})
	s.pending, s.start = nil, s.end
}

// drain passes the lines to visit in order.
func (s *sorter) drain(visit func(line string) error) error {
	s.endRun()
	err := s.out.Flush()
	for err == nil && len(s.runs) > 0 {
		run := s.runs[0]
		if run.next != "" { // it is empty until the run's first line is read
			if err := visit(strings.TrimSuffix(run.next, "\n")); err != nil {
				return err
			}
		}
		if run.next, err = run.rest.ReadString('\n'); errors.Is(err, io.EOF) {
			s.runs, err = s.runs[1:], nil
			continue
		}
		at, _ := slices.BinarySearchFunc(s.runs[1:], run, func(a, b *sortedRun) int { return strings.Compare(a.next, b.next) })
		copy(s.runs, s.runs[1:at+1])
		s.runs[at] = run
	}
	return err
}
