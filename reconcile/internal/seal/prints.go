package seal

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode"

	"github.com/orunmila-dev/orunmila/internal/diff"
)

// Prints returns a change with a short hash in place of each changed line. A sealed edit is found in a diff by these.
func Prints(file diff.File) diff.File { return withPrints(file, printsOf(file)) }

// printsOf parts the lines with spaces, and the hunks with commas. Seals hold prints, so the hash must stay as it is.
func printsOf(file diff.File) string {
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

func withPrints(file diff.File, prints string) diff.File {
	file.Hunks = nil
	for hunk := range strings.SplitSeq(prints, ",") {
		if hunk != "" {
			file.Hunks = append(file.Hunks, diff.Hunk{Lines: strings.Fields(hunk)})
		}
	}
	return file
}
