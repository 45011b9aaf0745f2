package console

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/orunmila-dev/orunmila/report"
)

// Quantity puts a number before a regular noun.
func Quantity(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// ByteSize words a size.
func ByteSize(bytes int64) string {
	switch size := float64(bytes); {
	case size >= 1e9:
		return fmt.Sprintf("%.1f GB", size/1e9)
	case size >= 1e6:
		return fmt.Sprintf("%.1f MB", size/1e6)
	default:
		return fmt.Sprintf("%.1f kB", size/1e3)
	}
}

// ShortPath is a path fit to print: relative if it lies below the working folder.
func ShortPath(path string) string {
	if dir, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(dir, path); err == nil && !strings.HasPrefix(relative, "..") {
			path = relative
		}
	}
	return report.Harmless(filepath.ToSlash(path))
}

// Table is a table on standard output.
type Table struct{ *tabwriter.Writer }

// NewTable starts a table, which Flush prints.
func NewTable(titles ...string) Table {
	table := Table{tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	table.Row(titles...)
	return table
}

// Row adds a line, with long cells cut.
func (c Table) Row(cells ...string) {
	const widest = 80
	for i, cell := range cells {
		if cells[i] = cmp.Or(report.Harmless(cell), "-"); len([]rune(cells[i])) > widest {
			cells[i] = fmt.Sprintf("%.*s…", widest-1, cells[i])
		}
	}
	fmt.Fprintln(c, strings.Join(cells, "\t"))
}

// SayHidden tells what redaction took out, if anything.
func SayHidden(what string) {
	if what != "" {
		fmt.Fprintf(os.Stderr, "orunmila: hid %s\n", what)
	}
}
