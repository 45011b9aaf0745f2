package prose

import (
	"strings"
	"unicode"

	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

var (
	lineSuffix = lazy.Regexp(`(:[\dL~,:+–-]+|#L\d+(-L?\d+)?|::[\w:]+(\(\))?|:[A-Za-z_]\w*(\(\))?)$`)
	commitID   = lazy.Regexp(`^[0-9a-f]{7,40}$`)
)

// path returns the file or folder that a token names, or "".
func (t token) path() string { return t.file }

func (t token) readPath() string {
	if t.quoted || !strings.ContainsAny(t.text, "./") && !files.Named(t.text) {
		return ""
	}
	text := barePath(t.text)
	if files.Named(text) || t.code && len(text) > 2 && strings.HasSuffix(text, "/") && text[0] != '/' {
		return text
	}
	return ""
}

// barePath takes a line number or a symbol off what may be a path. It gives "" for what cannot be one.
var barePath = lazy.Memo(func(text string) string {
	text = lineSuffix().ReplaceAllString(strings.TrimPrefix(text, "@"), "")
	if text == "" || strings.ContainsAny(text, " ()=\"'$") || strings.Contains(text, "://") || text[0] == '-' || productName().MatchString(text) {
		return ""
	}
	return text
})

// isSymbol reports whether a token is code other than a path.
func (t token) isSymbol() bool { return t.symbol }

func (t token) looksLikeCode() bool {
	if t.quoted || strings.Contains(t.text, "://") || !strings.ContainsFunc(t.text, unicode.IsLetter) || t.isCommitID() {
		return false
	}
	return t.isSurelyCode() || terms.Compound(t.text) && !unicode.IsDigit(rune(strings.TrimLeft(t.text, "~")[0])) && !strings.Contains(t.text, "/") && !brandNames(t.text)
}

// isSurelyCode is false for a bare CamelCase word, which may be a product's name.
func (t token) isSurelyCode() bool {
	return t.code || strings.HasSuffix(t.text, "()") || strings.HasPrefix(t.text, "--") || strings.Contains(t.text, "_")
}

func (t token) isCommitID() bool {
	return strings.ContainsAny(t.text, "0123456789") && commitID().MatchString(t.text)
}

// isName reports whether a token is code, a path or a quotation, and so no part of the grammar.
func (t token) isName() bool { return t.word == "" || t.path() != "" || t.isSymbol() }
