package console

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/orunmila-dev/orunmila/internal/plaintext"
)

// LargestInput bounds any file that is read whole.
const LargestInput = 256 << 20

// ReadInput reads a file that the user named, or standard input for "-", as UTF-8.
func ReadInput(what, name string) (data []byte, err error) {
	file := os.Stdin
	if name != "-" {
		if file, err = os.Open(name); err == nil {
			defer file.Close()
		}
	}
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(plaintext.Reader(file), LargestInput+1))
	}
	if pathError := new(fs.PathError); errors.As(err, &pathError) {
		err = pathError.Err
	} else if len(data) > LargestInput {
		err = fmt.Errorf("larger than %d MiB", LargestInput>>20)
	}
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", what, name, err)
	}
	return data, nil
}

// Save leaves an earlier file alone unless the new one could be made.
func Save(name string, write func(io.Writer) error) error {
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	return os.WriteFile(name, content.Bytes(), 0o666)
}
