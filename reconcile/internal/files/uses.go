package files

import (
	"regexp"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
)

const quoted = `(?s:""".*?"""|'''.*?'''|"(?:[^"\\]|\\.)*")|'(?:[^'\\\n]|\\.)*'|` + "`[^`]*`|" +
	`(?s:<<<?[~-]? ?['"]?[A-Z]{3}\w*['"]?[^\n]*\n.*?\n\s*[A-Z]{3}\w*;?\n)`

var (
	proseWithSlashes = lazy.Regexp(quoted + `|(?s:/\*.*?\*/|<!--.*?-->)|//.*|(?m:(^|\s)(#|--) .*)`)
	proseWithHashes  = lazy.Regexp(quoted + `|(?s:\n=begin.*?\n=end|<#.*?#>)|#.*`)
	commentsWithHash = lazy.Set("python ruby shell elixir")
)

// CodeOf returns the lines of a source file, or of a part of one, with an ellipsis for each comment and string.
func CodeOf(name, source string) []string {
	prose := proseWithSlashes
	if commentsWithHash(Language(name)) {
		prose = proseWithHashes
	}
	blank := func(text string) string { return "…" + strings.Repeat("\n", strings.Count(text, "\n")) }
	return strings.Split(prose().ReplaceAllStringFunc(source, blank), "\n")
}

// definitions are matched against a line of code with NAME for the name.
var definitions = []func() *regexp.Regexp{
	lazy.Regexp(`\b(def\w*|func|fn|fun|function|class|module|type|typedef|interface|struct|enum|trait|const|let|va[lr]|alias\w*|as)` +
		`\s+(self\.|mut |:|\(.*\) )?NAME\b|\b(const|let|var) [\[{][^=]*\bNAME\b`),
	lazy.Regexp(`^\s*([\w<>\[\]?*&:.]+[ .])*NAME(, \w+)*(: [^=]+)? *:?= `),              // an assignment
	lazy.Regexp(`^\s*(async |static )*NAME(\([^()]*\)(: .*| ?\{| \(?[\w*\[].*)|\??: )`), // a method or a field
	// a declaration that begins with its type
	lazy.Regexp(`^\s*((public|private|protected|internal|static|final|extern|unsigned|const|override|virtual) )*` +
		`(void|int|long|bool\w*|char|float|double|string|decimal|auto|\w+_t|[\w:]*[A-Z][\w:]*)(<.*>|\[\])?[?*&]* [*&]*(\w+::)?NAME\b`),
}

// Defines reports whether a line of code gives a name its meaning.
func Defines(line, name string) bool {
	line = strings.ReplaceAll(line, name, "NAME")
	for _, definition := range definitions {
		if definition().MatchString(line) {
			return true
		}
	}
	return false
}

var partRoot = lazy.Regexp(`^((packages|apps|services|crates|libs|modules|plugins|cmd|internal|pkg)/)?[^/]+/`)

// PartOf returns the top folder of a file's package or application, or "" for a file at the root.
func PartOf(name string) string { return partRoot().FindString(name) }
