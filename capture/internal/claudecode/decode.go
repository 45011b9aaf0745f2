package claudecode

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
)

// tolerant also takes session_id for SessionID, and so reads the headless stream's names.
var tolerant = sync.OnceValue(func() json.Options {
	return json.JoinOptions(json.MatchCaseInsensitiveNames(true), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
})

// decode fails only on what is not JSON. A field of an unexpected type is left empty, since rows
// and tools that we do not know reuse our names. It is about twice as fast as encoding/json.
func decode[T any](data []byte, into *T) error {
	err := json.Unmarshal(data, into, tolerant())
	if err == nil {
		return nil
	}
	if _, err := jsontext.NewDecoder(bytes.NewBuffer(data), tolerant()).ReadValue(); err != nil {
		return err
	}
	*into = *new(T)
	err = json.Unmarshal(data, into, tolerant(), jsonv1.ReportErrorsWithLegacySemantics(true)) // goes on past such a field, but more slowly
	if _, malformed := errors.AsType[*jsonv1.SyntaxError](err); malformed {
		return err
	}
	return nil
}

// eachRow reads JSON Lines, or the single array that the GitHub action writes.
// It calls lost for a line that cannot be read, such as one that a crash or a write in progress cut short.
func eachRow(text io.Reader, visit func(*row) error, lost func(why string)) error {
	reader := bufio.NewReaderSize(text, 64<<10)
	if head, _ := reader.Peek(512); bytes.HasPrefix(bytes.TrimSpace(head), []byte("[")) {
		return eachElement(reader, visit)
	}
	var r row // one for all lines, since it is large
	return adapter.Lines(reader, func(number int, line []byte) error {
		if line = bytes.TrimSpace(line); len(line) == 0 {
			return nil
		}
		r = row{}
		switch err := decode(line, &r); {
		case line[0] != '{':
			return fmt.Errorf("line %d is not a JSON object", number)
		case err == nil:
			return visit(&r)
		case strings.Contains(err.Error(), "exceeded max depth"):
			lost(fmt.Sprintf("transcript line %d is nested over 10000 levels deep", number))
		default:
			lost(fmt.Sprintf("transcript line %d is cut off or damaged", number))
		}
		return nil
	})
}

func eachElement(text io.Reader, visit func(*row) error) error {
	limited := &io.LimitedReader{R: adapter.Filled(text), N: adapter.MaxRow}
	decoder := jsontext.NewDecoder(limited, tolerant())
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != ']' {
		var element jsontext.Value
		if element, err = decoder.ReadValue(); err == nil {
			var r row
			if err := errors.Join(decode(element, &r), visit(&r)); err != nil {
				return err
			}
			limited.N = adapter.MaxRow
		}
	}
	if limited.N == 0 {
		return fmt.Errorf("an element of the array is over %d MiB", adapter.MaxRow>>20)
	} else if err != nil {
		return fmt.Errorf("not a whole JSON array: %w", err)
	}
	_, _ = decoder.ReadToken()
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return errors.New("not a whole JSON array: more text follows it")
	}
	return nil
}
