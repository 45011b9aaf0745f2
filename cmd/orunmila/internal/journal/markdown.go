package journal

import (
	"strings"

	"github.com/orunmila-dev/orunmila/report"
)

func flat(text string) string {
	return strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ").Replace(text)
}

// plain makes text show as it is, in a table too: as no link, embed, tag, formula or HTML.
func plain(text string) string {
	var out strings.Builder
	for i, r := range report.Harmless(strings.TrimSpace(flat(text))) {
		if strings.ContainsRune("\\`*_[]<>|#$%=~&", r) || i == 0 && (r == '-' || r == '+') {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

func code(text string) string {
	return "`" + strings.ReplaceAll(report.Harmless(flat(text)), "`", "'") + "`"
}
