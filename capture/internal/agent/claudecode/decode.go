package claudecode

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
)

// eachRow reads JSON Lines, or the single array that the GitHub action writes.
// It calls lost for a line that cannot be read, such as one that a crash or a write in progress cut short.
func eachRow(text io.Reader, visit func(*row) error, lost func(why string)) error {
	reader := bufio.NewReaderSize(text, 64<<10)
	if head, _ := reader.Peek(512); bytes.HasPrefix(bytes.TrimSpace(head), []byte("[")) {
		return eachElement(reader, visit)
	}
	return adapter.Lines(reader, func(number int, line []byte) error {
		if line = bytes.TrimSpace(line); len(line) == 0 {
			return nil
		}
		var r row
		switch err := r.decode(line); {
		case line[0] != '{':
			return fmt.Errorf("line %d is not a JSON object", number)
		case err == nil:
			return visit(&r)
		default:
			lost(fmt.Sprintf("transcript line %d is cut off or damaged", number))
		}
		return nil
	})
}

func eachElement(text io.Reader, visit func(*row) error) error {
	limited := &io.LimitedReader{R: adapter.Filled(text), N: adapter.MaxRow}
	decoder := json.NewDecoder(limited)
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var element json.RawMessage
		if err = decoder.Decode(&element); err == nil {
			var r row
			err := r.decode(element)
			r.fromAction = true
			if err := errors.Join(err, visit(&r)); err != nil {
				return err
			}
			limited.N = adapter.MaxRow
		}
	}
	if err == nil {
		_, err = decoder.Token() // the closing bracket
	}
	if limited.N == 0 {
		return fmt.Errorf("an element of the array is over %d MiB", adapter.MaxRow>>20)
	} else if err != nil {
		return fmt.Errorf("not a whole JSON array: %w", err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("not a whole JSON array: more text follows it")
	}
	return nil
}
