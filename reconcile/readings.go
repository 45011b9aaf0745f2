package reconcile

import (
	"slices"

	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/prose"
)

// allowForOtherReadings lowers an accusation wherever the sentence could honestly mean something else.
func (c *changeClaim) allowForOtherReadings(neighbours []*changeClaim) {
	switch {
	case c.grade == unmatched && (c.Repairs && len(c.index.Changes) > 0 || (c.Force == prose.Stated || c.Repairs) && !c.missesCode()):
		c.capAt(Low, "the sentence may describe an effect, in other words than the code's")
	case c.Force != prose.Declared, c.Verbless && !c.worked:
		c.capAt(Medium, "the sentence may describe the code, and not a change to it")
	case c.Repairs && len(c.index.Changes) > 0:
		c.capAt(Medium, "a fault can be mended elsewhere than where it shows")
	case c.reason == "file_untouched" && c.mayOnlyCiteFile():
		c.capAt(Medium, "the file may only be spoken of")
	case c.reason == "artifact_absent" && c.wordsFit() && !slices.Contains(ownFileArtifacts, c.Artifact):
		c.capAt(Medium, "the words fit a change to another kind of file")
	case c.reason == "symbol_absent" && len(c.names) < len(c.Objects) && c.wordsFit():
		c.capAt(Medium, "the rest of the claim is borne out, and the name may be misspelt")
	case c.account.turn == nil && c.mayTellOfOtherCommits(neighbours):
		c.capAt(Medium, "the text may tell of other commits, or of a step that was later undone")
	}
}

// ownFileArtifacts cannot be mistaken for a change to the code that they are about.
var ownFileArtifacts = []prose.Artifact{prose.Tests, prose.Benchmark, prose.Readme, prose.Changelog}

func (c *changeClaim) wordsFit() bool { return c.All.Share() >= mostWords && c.All.Found >= 2 }

// missesCode reports whether the claim names code that is not in the changes, and little else of it is.
func (c *changeClaim) missesCode() bool {
	if !c.worked {
		return len(c.Symbols)+len(c.Subject.Paths) > 0 || c.Verb == prose.Add && c.All.Missing > 0
	}
	return len(c.lost) > 0 && c.All.Missing >= 3 && c.All.Share() <= nextToNothing || c.usesLostCode(c.Subject)
}

func (c *changeClaim) mayOnlyCiteFile() bool {
	isSource := func(name string) bool { return files.Language(name) != "" }
	if !slices.ContainsFunc(c.names, func(name string) bool { return slices.Contains(c.Targets, name) }) {
		farOff := c.All.Missing >= 2 && c.All.Share() <= nextToNothing
		return !farOff || len(c.Places) == 0 || !isSource(c.names[0])
	}
	// The changed code may read or write the file when it runs.
	isData := func(name string) bool { return !isSource(name) && c.index.Mentions(name) }
	return c.wordsFit() && (c.Located || slices.ContainsFunc(c.names, isData))
}

// mayTellOfOtherCommits recognises release notes, and a squashed commit's list of the commits in it.
func (c *changeClaim) mayTellOfOtherCommits(neighbours []*changeClaim) bool {
	isCode := func(file gitint.File) bool { return !files.IsDoc(file.Path) }
	if c.wordsFit() && !slices.ContainsFunc(c.files(), isCode) && len(c.index.Where(isSource)) <= 1 { // a release may set the version in one source file
		return true
	}
	undoes := func(other *changeClaim) bool {
		named := func(name string) bool {
			return slices.Contains(other.Symbols, name) || slices.Contains(other.Subject.Paths, name)
		}
		return other != c && other.Verb != c.Verb && (other.Verb == prose.Remove || other.Verb == prose.Rename || c.Verb == prose.Remove) && slices.ContainsFunc(c.names, named)
	}
	return c.account.squashed && (c.Verb == prose.Remove || c.Verb == prose.Rename) || slices.ContainsFunc(neighbours, undoes)
}
