package match

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
)

var (
	// proseLine is a run of plain words, such as the inside of a docstring.
	proseLine    = lazy.Regexp(`^\s*([A-Za-z][a-z'-]*[,.;:]? ){6}`)
	pipelinePath = lazy.Regexp(`(^|[/._-])(ci|github|gitlab|circleci|buildkite|travis|woodpecker|workflows?|pipelines?|` +
		`jenkinsfile|makefile|justfile|taskfile|mise)([/._-]|$)`)
)

type artifactKey struct {
	artifact claim.Artifact
	mustGrow bool
}

// changesTo returns the changes to a kind of file. For tests to have been added, a file of them must have grown.
func (ix *Index) changesTo(artifact claim.Artifact, verb claim.Verb) []int {
	key := artifactKey{artifact, artifact == claim.Tests && verb == claim.Add}
	found, known := ix.artifacts[key]
	if !known {
		found = ix.Filter(func(file diff.File) bool { return Is(artifact, file) && (!key.mustGrow || grew(file)) })
		ix.artifacts[key] = found
	}
	return found
}

func grew(file diff.File) bool {
	if file.Opaque || file.Op != diff.Modified {
		return true
	}
	added := file.Added()
	return len(added) > len(file.Removed()) || slices.ContainsFunc(added, files.AssertionLine().MatchString)
}

// Is reports whether a change is to a kind of file.
func Is(artifact claim.Artifact, file diff.File) bool {
	name := strings.ToLower(file.Path)
	lines := func(test func(string) bool) bool {
		return slices.ContainsFunc(file.Added(), test) || slices.ContainsFunc(file.Removed(), test)
	}
	mentions := func(word string) bool {
		return strings.Contains(name, word) || lines(func(line string) bool { return strings.Contains(strings.ToLower(line), word) })
	}
	switch artifact {
	case claim.Tests:
		return files.IsTest(file.Path) || !files.IsDoc(file.Path) && lines(func(line string) bool {
			return strings.Contains(line, "assert") || strings.Contains(line, "est") && files.TestLine().MatchString(line)
		})
	case claim.Docs:
		return files.IsDoc(file.Path) || strings.Contains(name, "doc") || lines(files.IsComment) || lines(proseLine().MatchString)
	case claim.Benchmark:
		return mentions("bench") || mentions("perf")
	case claim.Migration:
		return mentions("migrat") || strings.HasSuffix(name, ".sql") || mentions("schema")
	case claim.Pipeline:
		return pipelinePath().MatchString(name)
	case claim.Readme:
		return strings.Contains(name, "readme")
	case claim.Changelog:
		return slices.ContainsFunc([]string{"change", "news", "history", "release"}, func(word string) bool {
			return strings.Contains(name, word)
		})
	}
	return files.IsManifest(file.Path) || files.IsLockfile(file.Path)
}
