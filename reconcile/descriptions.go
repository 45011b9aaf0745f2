package reconcile

import (
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/internal/secret"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
)

// WaiverKey begins the line of a description that waives a finding. The finding's id and a reason follow.
const WaiverKey = "Orunmila-Waive:"

// Waiver is such a line.
type Waiver struct{ ID, Reason string }

var (
	// waiverLine allows for Markdown, and takes in the lines to which a long reason was wrapped.
	waiverLine = lazy.Regexp("(?m)^[ \t]*(?:(?:[-*+]|\\d+[.)]) +)?[*`]*(?i:" + WaiverKey + ")" +
		"[*` \t]*(\\w*)`?(.*(?:\n[ \t]*[a-z]+(?:[^-a-z\n].*)?$)*)\n?")
	// copilotsAppendix begins what Copilot adds to its own account: the user's prompt, links and tips.
	copilotsAppendix = lazy.Regexp(`(?m)^<!-- START COPILOT (ORIGINAL PROMPT|CODING AGENT (SUFFIX|TIPS))\s+-->`)
)

// Waivers returns those that a description holds.
func Waivers(description string) (waivers []Waiver) {
	for _, line := range waiverLine().FindAllStringSubmatch(description, -1) {
		reason := strings.Trim(strings.Join(strings.Fields(line[2]), " "), "*:,-–— ")
		if strings.Count(reason, "`")%2 == 1 { // the whole line is in a code span
			reason = strings.TrimSuffix(reason, "`")
		}
		waivers = append(waivers, Waiver{strings.ToLower(line[1]), finding.Excerpt(secret.Hide(reason))})
	}
	return waivers
}

// ownAccount returns what a description says of the change. Adding a waiver leaves that as it was, and so each finding's id.
func ownAccount(description string) string {
	if start := copilotsAppendix().FindStringIndex(description); start != nil {
		description = description[:start[0]]
	}
	return waiverLine().ReplaceAllString(description, "")
}
