package reconcile

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode"

	"github.com/orunmila-dev/orunmila/gitint"
)

// printsOf returns a short hash of each changed line, by which a sealed edit is known again in a diff.
// Spaces part the lines, and commas the hunks. Seals hold prints, so the hash must stay as it is.
func printsOf(file gitint.File) string {
	var hunks []string
	for _, hunk := range file.Hunks {
		var prints []string
		for _, line := range hunk.Lines {
			if letters := strings.Map(keepAlphanumeric, line); letters != "" && (line[0] == '+' || line[0] == '-') {
				sum := sha256.Sum256([]byte(letters))
				prints = append(prints, line[:1]+hex.EncodeToString(sum[:4]))
			}
		}
		hunks = append(hunks, strings.Join(prints, " "))
	}
	return strings.Join(hunks, ",")
}

// keepAlphanumeric drops all that a formatter may alter.
func keepAlphanumeric(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) {
		return r
	}
	return -1
}

// withPrints returns the change with prints for its lines.
func withPrints(file gitint.File, prints string) gitint.File {
	file.Hunks = nil
	for hunk := range strings.SplitSeq(prints, ",") {
		if hunk != "" {
			file.Hunks = append(file.Hunks, gitint.Hunk{Lines: strings.Fields(hunk)})
		}
	}
	return file
}
