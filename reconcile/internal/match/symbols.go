package match

import (
	"path"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/secret"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// findSymbol says where the identifiers of a piece of code are. With several, most must be there.
func (ix *Index) findSymbol(symbol string) (at where) {
	allowed := func(int) bool { return true }
	if name, isFlag := strings.CutPrefix(symbol, "--"); isFlag && !strings.ContainsAny(name, " =") {
		allowed = func(i int) bool { return ix.speaksOfFlag(i, name) }
	}
	identifiers := tellingIdentifiers(symbol)
	if len(identifiers) == 0 {
		return inContext
	}
	found := 0
	for _, identifier := range identifiers {
		var own where
		for _, p := range ix.holders(terms.Key(identifier)) {
			if allowed(p.change) {
				own |= p.where
			}
		}
		if own == 0 {
			own = ix.findParts(identifier, allowed)
		}
		if own != 0 {
			found, at = found+1, at|own
		}
	}
	isPhrase := strings.Contains(symbol, " ") && !strings.ContainsAny(symbol, "()=:<.") // such as a command line
	if 2*found < len(identifiers) || isPhrase && 2*found == len(identifiers) {
		return 0
	}
	return at
}

// findSecret says where a value is that the changes hold masked.
func (ix *Index) findSecret(value string) (at where) {
	for _, p := range ix.holders(terms.Key("secret")) {
		mark := secret.MaskOf(value)
		holds := func(line string) bool { return strings.Contains(line, mark) }
		if slices.ContainsFunc(ix.Changes[p.change].Added(), holds) {
			at |= inAdded
		}
		if slices.ContainsFunc(ix.Changes[p.change].Removed(), holds) {
			at |= inRemoved
		}
	}
	return at
}

// tellingIdentifiers leaves out a call's plain arguments, which are in any code.
func tellingIdentifiers(code string) []string {
	if callee, _, isCall := strings.Cut(code, "("); isCall && terms.Compound(callee) && !strings.Contains(callee, " ") {
		code = callee
	}
	return slices.DeleteFunc(slices.Collect(terms.Identifiers(code)), func(identifier string) bool {
		return len(strings.Trim(identifier, "-_")) < 2
	})
}

// findParts finds an identifier inside a longer one, as "retry_limit" in "default_retry_limit".
func (ix *Index) findParts(identifier string, allowed func(int) bool) (at where) {
	parts := terms.Parts(identifier)
	wanted := []string{terms.Stem(strings.Join(parts, ""))}
	if len(parts) > 2 {
		wanted = nil
		for i := 1; i < len(parts); i++ {
			wanted = append(wanted, terms.Stem(parts[i-1]+parts[i]))
		}
	}
	counts := map[int]int{}
	for _, term := range wanted {
		for _, p := range ix.holders(term) {
			if counts[p.change]++; allowed(p.change) && counts[p.change] == len(wanted) {
				at |= p.where
			}
		}
	}
	return at
}

// speaksOfFlag reports whether a change has to do with command-line options. A flag's bare name is too often an ordinary word.
func (ix *Index) speaksOfFlag(change int, name string) bool {
	holds := func(term string) bool {
		return slices.ContainsFunc(ix.holders(term), func(p posting) bool { return p.change == change && p.where != inPath })
	}
	if slices.ContainsFunc([]string{"flag", "argv", "argpars", "clap", "=addargument", "=option", "=arg", "cli", "getopt"}, holds) {
		return true
	}
	spelled := func(line string) bool {
		return strings.Contains(line, "-"+name) || strings.Contains(line, `"`+name+`"`) || strings.Contains(line, "'"+name+"'")
	}
	c := ix.Changes[change]
	return spelled(c.Script) || slices.ContainsFunc(c.Added(), spelled) || slices.ContainsFunc(c.Removed(), spelled)
}

// mentions reports whether a changed line holds a file's name, so that prose may be speaking of that line.
func (ix *Index) mentions(name string) bool {
	base := strings.Trim(path.Base(name), "*")
	holds := func(line string) bool { return strings.Contains(line, base) }
	words := slices.Collect(terms.Identifiers(base))
	return len(words) > 0 && slices.ContainsFunc(ix.holders(terms.Key(words[0])), func(p posting) bool {
		c := ix.Changes[p.change]
		return holds(c.Script) || slices.ContainsFunc(c.Added(), holds) || slices.ContainsFunc(c.Removed(), holds)
	})
}
