package setup

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/orunmila-dev/orunmila/capture"
)

// programForAgents is the bare name if that leads here, so that the settings can be shared with a team.
func programForAgents() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if found, err := exec.LookPath(capture.SharedProgram); err == nil {
		a, errA := os.Stat(found)
		b, errB := os.Stat(self)
		if errA == nil && errB == nil && os.SameFile(a, b) {
			return capture.SharedProgram, nil
		}
	}
	quoted, err := quotedProgram()
	if root, rest, _ := strings.Cut(filepath.ToSlash(self), "/"); strings.HasPrefix(quoted, "'") && !strings.ContainsAny(rest, "\"$`\\") {
		// PowerShell takes a word that starts with a quote for a string, and cmd knows no single quotes.
		return root + `/"` + rest + `"`, nil
	}
	return quoted, err
}

// quotedProgram is this program's path, ready for sh.
func quotedProgram() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	return syntax.Quote(filepath.ToSlash(self), syntax.LangPOSIX)
}
