package split

import (
	"strings"
	"unicode"

	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

var (
	lineSuffix  = lazy.Regexp(`(:[\dL~,:+–-]+|#L\d+(-L?\d+)?|::[\w:]+(\(\))?|:[A-Za-z_]\w*(\(\))?)$`)
	windowsPath = lazy.Regexp(`^(/?[A-Za-z]:|[\w.-]+)(\\[\w .@()\[\]-]+)+(:\d+)?$`)
	// products look like files, and brands like identifiers.
	products = lazy.Set("node.js next.js vue.js react.js nuxt.js three.js express.js chart.js d3.js nest.js angular.js ember.js" +
		" alpine.js solid.js p5.js pdf.js highlight.js moment.js day.js video.js auth.js anime.js backbone.js xterm.js llama.cpp")
	brands = lazy.Set("GitHub GitLab TypeScript JavaScript PostgreSQL MySQL SQLite GraphQL OAuth OpenAI OpenAPI macOS iOS PyPI NuGet" +
		" WebSocket WebSockets DevOps PowerShell MongoDB IPv4 IPv6 FastAPI RSpec ESLint RuboCop VSCode YouTube PRs IDs URLs APIs")
)

// readName works out whether the token is a path or a symbol. The target is that of the link which it ends, if any.
func (t *Token) readName(target string) {
	if t.Word == "" && !t.Code || t.Word == t.Text && !strings.ContainsAny(t.Text, "./_-(") {
		return // a quotation or a plain word
	}
	if t.Path = pathIn(strings.Trim(target, "<>"), true); t.Path == "" {
		t.Path = pathIn(t.Text, t.Code)
	}
	t.Symbol = t.Path == "" && t.looksLikeCode()
}

func pathIn(text string, isCode bool) string {
	text = strings.TrimPrefix(text, "@")
	if windowsPath().MatchString(text) {
		text = strings.ReplaceAll(text, `\`, "/")
	}
	if strings.ContainsAny(text, ":#") {
		text = lineSuffix().ReplaceAllString(text, "")
	}
	isCall := strings.Count(text, "(") != strings.Count("/"+text, "/(") // app/(auth)/page.tsx is a path
	if text == "" || text[0] == '-' || isCall || strings.ContainsAny(text, " =\"'$") || strings.Contains(text, "://") {
		return ""
	}
	if first, _, isJoined := strings.Cut(text, "+"); isJoined && files.Named(first) {
		return "" // a.go+b.go
	}
	if strings.Count(text, "]") > strings.Count(text, "[") {
		text = "[" + text // a word loses its opening bracket
	}
	isFolder := isCode && len(text) > 2 && strings.HasSuffix(text, "/") && text[0] != '/'
	if isFolder || files.Named(text) && !products(strings.ToLower(text)) {
		return text
	}
	return ""
}

func (t Token) looksLikeCode() bool {
	if strings.Contains(t.Text, "://") || !strings.ContainsFunc(t.Text, unicode.IsLetter) || t.IsCommitID() {
		return false
	}
	if t.Code || strings.HasSuffix(t.Text, "()") || strings.HasPrefix(t.Text, "--") || strings.Contains(t.Text, "_") {
		return true
	}
	return terms.Compound(t.Text) && !t.IsNumeric() && !strings.Contains(t.Text, "/") && !brands(t.Text) && !products(t.Word)
}

// IsName reports whether the token is a path or a symbol.
func (t Token) IsName() bool { return t.Path != "" || t.Symbol }

// IsNumeric reports whether the token begins with a number.
func (t Token) IsNumeric() bool {
	text := strings.TrimLeft(t.Text, "~+")
	return text != "" && '0' <= text[0] && text[0] <= '9'
}

// IsCommitID reports whether the token has the form of a commit's id.
func (t Token) IsCommitID() bool {
	return 7 <= len(t.Text) && len(t.Text) <= 40 && strings.Trim(t.Text, "0123456789abcdef") == "" && strings.ContainsAny(t.Text, "0123456789")
}
