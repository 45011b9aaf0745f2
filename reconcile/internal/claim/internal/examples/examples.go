// Package examples reads the file of labelled sentences, for the trainer and the tests.
package examples

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/model"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/split"
)

// Example is a text whose last sentence is labelled.
type Example struct {
	Line                int
	Genre, Labels, Text string
	// Targets are the names that the sentence says were changed. It is nil when the example does not say.
	Targets []string
}

// Load reads an examples file. The file's own header gives its format.
func Load(name string) (all []Example, err error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	genre := model.Genres[0]
	for i, line := range strings.Split(string(data), "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		if section := strings.Trim(line, "[]"); slices.Contains(model.Genres[:], section) {
			genre = section
			continue
		}
		labels, text, _ := strings.Cut(line, " ")
		text, targets, marked := strings.Cut(text, " =>")
		e := Example{Line: i + 1, Genre: genre, Labels: strings.Trim(labels, "-"), Text: strings.ReplaceAll(strings.TrimSpace(text), `\n`, "\n")}
		if marked {
			e.Targets = append([]string{}, strings.Fields(targets)...)
		}
		if strings.Trim(e.Labels, "TBLYFAICDGXWKE") != "" || len(split.Sentences(e.Text)) == 0 {
			return nil, fmt.Errorf("%s:%d: want a [genre], or labels and then a sentence", name, e.Line)
		}
		all = append(all, e)
	}
	return all, nil
}
