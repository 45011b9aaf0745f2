package match

import (
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// Covers and LeadsTo are lenient, since they stand before an accusation. A long description shares a few words with
// almost any file of its project, so a list for a reviewer also asks what share of the change those words are.

// Describes reports whether a file was named, or covered with a quarter of its words, or of the text's if those are fewer.
func (t Told) Describes(file diff.File) bool {
	isMuchOfIt := func() bool {
		words := terms.Of(changedText(file))
		return 4*len(t.Among(words)) >= min(len(words), len(terms.Of(t.text)))
	}
	isNamed := t.Names(file.Path) || file.OldPath != "" && t.Names(file.OldPath)
	return isNamed || t.Covers(file, "", nil) && (files.OnlyVersion(file) || isMuchOfIt())
}

// Explains reports whether the work leads to a change, and holds a third of its words.
func (w Work) Explains(file diff.File) bool {
	if !w.LeadsTo(file) {
		return false
	}
	words := terms.Of(changedText(file))
	return 3*len(w.symbols.Among(words)) >= len(words)
}
