package pipeline

import (
	"bytes"
	"fmt"
	"path/filepath"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/reconcile"
)

const (
	largestMessage = 1 << 20
	largestReport  = 64 << 20
)

func readDiff(name string) (*reconcile.Change, error) {
	data, err := console.ReadInput("diff", name)
	if err != nil {
		return nil, err
	}
	files, err := diff.Parse(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("diff %s: %w", name, err)
	}
	return &reconcile.Change{Name: "the diff", Files: files}, nil
}

// ReadMessage reads a commit message or a description. repo may be nil.
func ReadMessage(repo *gitint.Repo, name string) (reconcile.Description, error) {
	data, err := console.ReadInput("message", name)
	description := reconcile.Description{Name: "the message", Text: string(data)}
	switch {
	case err != nil:
	case bytes.IndexByte(data, 0) >= 0:
		err = fmt.Errorf("message %s: not text; save it as UTF-8", name)
	case repo != nil && filepath.Base(name) == "COMMIT_EDITMSG":
		description.Name = "the commit message"
		description.Text, err = repo.CleanMessage(description.Text)
	}
	if err == nil && len(description.Text) > largestMessage { // only now, since `commit -v` puts the diff in the file
		err = fmt.Errorf("message %s: larger than %d MiB", name, largestMessage>>20)
	}
	return description, err
}

func readTestReports(patterns []string) (reports []reconcile.TestReport, err error) {
	for _, pattern := range patterns {
		names, err := doublestar.FilepathGlob(pattern, doublestar.WithFilesOnly())
		if err != nil {
			return nil, fmt.Errorf("test reports %s: %w", pattern, err)
		} else if len(names) == 0 {
			return nil, fmt.Errorf("test reports %s: no file matches", pattern)
		}
		for _, name := range names {
			data, err := console.ReadInput("test report", name)
			if err != nil {
				return nil, err
			} else if len(data) > largestReport {
				return nil, fmt.Errorf("test report %s: larger than %d MiB", name, largestReport>>20)
			}
			reports = append(reports, reconcile.TestReport{Name: filepath.ToSlash(name), XML: data})
		}
	}
	return reports, nil
}
