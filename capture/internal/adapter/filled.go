package adapter

import (
	"errors"
	"io"
)

// Filled makes each read fill its buffer. A line scanner searches the whole line again after
// every read, so with the short reads of Text or of a pipe, a long line would take quadratic time.
func Filled(r io.Reader) io.Reader { return filled{r} }

type filled struct{ source io.Reader }

func (f filled) Read(buffer []byte) (int, error) {
	n, err := io.ReadFull(f.source, buffer)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	return n, err
}
