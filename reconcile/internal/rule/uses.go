package rule

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
)

// removal is a name that some work took out, with the lines that held it.
type removal struct {
	name  string
	lines []evidence.Hit
}

// usesLeft returns the uses of a name that an account's author saw last, and then those in the tree.
// isDefined means that the code still has the name's definition.
func (c *Case) usesLeft(a *Account, gone removal, seen []evidence.Hit) (uses []evidence.Hit, isDefined bool) {
	hits := gone.confirmed(seen, c.treeHolding(gone.name))
	hits = filter(hits, func(hit evidence.Hit) bool {
		isAlike := func(old evidence.Hit) bool { return files.Language(old.Path) == files.Language(hit.Path) }
		isOwnCode := files.Language(hit.Path) != "" && !evidence.Outside(hit.Path) && !files.IsDerived(diff.File{Path: hit.Path})
		return isOwnCode && !borrowedPath().MatchString(hit.Path) && slices.ContainsFunc(gone.lines, isAlike)
	})
	homes := map[string]bool{}
	for _, hit := range filter(hits, gone.isDefinition) {
		homes[hit.Path] = true
	}
	if hasNamesake := len(homes) > 1 || len(homes) == 1 && gone.hadDefinition(); hasNamesake {
		return nil, true
	}
	return filter(hits, func(hit evidence.Hit) bool {
		return !homes[hit.Path] && (wasSeen(hit) || !c.mayBeOutOfStep(a, hit))
	}), len(homes) > 0
}

var borrowedPath = lazy.Regexp(`(?i)(^|/)(third[_-]?party|vendored|_vendor|external|deps|pods|\.?venv|site-packages|testdata|fixtures?|` +
	`migrations?|migrate|docs?|examples?)/`)

// treeHolding returns the files of the change's tree that hold a name. If that is not known, it notes the name as one to search for.
func (c *Case) treeHolding(name string) []diff.File {
	holding, isKnown := c.Holding[name]
	if !isKnown && !slices.Contains(c.Unsearched, name) {
		c.Unsearched = append(c.Unsearched, name)
	}
	return holding
}

// confirmed returns the hits in code. A whole file tells better than one line whether that is part of a comment or a string.
func (gone removal) confirmed(seen []evidence.Hit, tree []diff.File) (hits []evidence.Hit) {
	isInCode := func(hit evidence.Hit) bool {
		return !files.IsComment(hit.Line) && files.HasLiteral(files.CodeOf(hit.Path, hit.Line)[0], gone.name)
	}
	for _, file := range tree {
		isOfFile := func(hit evidence.Hit) bool { return files.Matches(hit.Path, file.Path) }
		shown, lines := filter(seen, isOfFile), file.Added()
		seen = filter(seen, func(hit evidence.Hit) bool { return !isOfFile(hit) })
		if file.Generated || files.Language(file.Path) == "" {
			continue
		}
		for i, code := range files.CodeOf(file.Path, strings.Join(lines, "\n")) {
			hit := evidence.Hit{Path: file.Path, Line: strings.TrimSpace(lines[i])}
			if at := slices.IndexFunc(shown, func(s evidence.Hit) bool { return s.Line == "" || s.Line == hit.Line }); at >= 0 {
				hit.Place = shown[at].Place
			}
			if files.HasLiteral(code, gone.name) && isInCode(hit) {
				hits = append(hits, hit)
			}
		}
	}
	hits = append(hits, filter(seen, isInCode)...)
	return append(filter(hits, wasSeen), filter(hits, func(hit evidence.Hit) bool { return !wasSeen(hit) })...)
}

func wasSeen(hit evidence.Hit) bool { return hit.Event != nil }

func (gone removal) isDefinition(hit evidence.Hit) bool { return files.Defines(hit.Line, gone.name) }

func (gone removal) hadDefinition() bool { return slices.ContainsFunc(gone.lines, gone.isDefinition) }

// mayBeOutOfStep reports whether a line of the tree may not be what the account was written about:
// an edit that is not in the change took it out, or it came later.
func (c *Case) mayBeOutOfStep(a *Account, hit evidence.Hit) bool {
	isIt := func(line string) bool { return strings.TrimSpace(line) == hit.Line }
	takesOut := func(edit *evidence.Edit) bool {
		return edit.Path == hit.Path && !edit.Failed && (edit.Opaque || edit.Op == diff.Deleted || slices.ContainsFunc(edit.Removed(), isIt))
	}
	bringsIn := func(file diff.File) bool { return file.Path == hit.Path && slices.ContainsFunc(file.Added(), isIt) }
	return slices.ContainsFunc(c.Records, func(r *evidence.Record) bool { return slices.ContainsFunc(tail(r.Edits), takesOut) }) ||
		slices.ContainsFunc(c.Change.Files, bringsIn) || a.turn != nil && c.Written[hit.Path].After(a.turn.Last)
}

var qualifier = lazy.Regexp(`\w*(\.|::|->)$`)

// isWrittenLike reports whether a use reaches the name through the same package or object as one that was taken out.
func (gone removal) isWrittenLike(use evidence.Hit) bool {
	qualifierIn := func(line string) string {
		before, _, _ := strings.Cut(line, gone.name)
		return qualifier().FindString(before)
	}
	return slices.ContainsFunc(gone.lines, func(old evidence.Hit) bool { return qualifierIn(old.Line) == qualifierIn(use.Line) })
}

func (gone removal) isNear(use evidence.Hit) bool {
	return slices.ContainsFunc(gone.lines, func(old evidence.Hit) bool { return files.PartOf(old.Path) == files.PartOf(use.Path) })
}
