package console

import (
	"fmt"
	"os"

	"github.com/mattn/go-isatty"
)

// Progress is a line on standard error that counts work done. It shows only on a terminal.
type Progress struct {
	label string
	total int
	shown bool
}

// NewProgress shows nothing yet.
func NewProgress(label string, total int) Progress {
	return Progress{label, total, total > 0 && os.Getenv("TERM") != "dumb" && isatty.IsTerminal(os.Stderr.Fd())}
}

// Show rewrites the line.
func (p Progress) Show(done int) {
	if p.shown {
		fmt.Fprintf(os.Stderr, "\r%s: %d of %d", p.label, done, p.total)
	}
}

// Clear takes the line away.
func (p Progress) Clear() {
	if p.shown {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}
