package adapter

import (
	"path"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/internal/secret"
)

var (
	hitUnderHeading = lazy.Regexp(`^\s*(?:L|Line )?\d+:(.*)`)
	hitWithPath     = lazy.Regexp(`^(?:File: )?((?:[A-Za-z]:)?[^\s:]*[./]\w+)(?::(?:\d+:)?(.*))?$`)
	// outputExtensions mark files whose lines would be taken for the whole output of a command.
	outputExtensions = lazy.Set(".log .out .output .txt")
)

// Hits returns the first results of a built-in search of a target, each as "PATH:LINE", or as "PATH:" if only the file was given.
// It leaves out secret files.
func Hits(target, output string) string {
	const mostLines, longestLine = 40, 240
	if outputExtensions(path.Ext(target)) {
		return ""
	}
	var hits strings.Builder
	file, lines := target, strings.SplitN(output, "\n", mostLines+1)
	for _, line := range lines[:min(len(lines), mostLines)] {
		var text string
		line = strings.TrimRight(line, "\r")
		if hit := hitUnderHeading().FindStringSubmatch(line); hit != nil {
			text = hit[1]
		} else if hit := hitWithPath().FindStringSubmatch(line); hit != nil {
			file, text = hit[1], hit[2]
		} else {
			continue
		}
		if !secret.File(file) && len(text) <= longestLine {
			hits.WriteString(file + ":" + strings.TrimSpace(text) + "\n")
		}
	}
	return hits.String()
}
