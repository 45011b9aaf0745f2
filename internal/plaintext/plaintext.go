// Package plaintext turns what editors save and terminals print into plain UTF-8.
package plaintext

import (
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/orunmila-dev/orunmila/internal/lazy"
)

// Reader drops a byte-order mark, and decodes UTF-16 if one announces it.
func Reader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// terminalCode matches colours and cursor moves, character set switches, and links or titles.
var terminalCode = lazy.Regexp(`\x1b(?:\[[0-9;:?]*[A-Za-z]|\([A-Z]|\][^\a\x1b\n]*(?:\a|\x1b\\))`)

// WithoutTerminalCodes removes the escape sequences that a terminal would not show.
func WithoutTerminalCodes(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return terminalCode().ReplaceAllLiteralString(text, "")
}
