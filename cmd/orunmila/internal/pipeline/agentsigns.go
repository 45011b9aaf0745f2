package pipeline

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// The marks that agents leave on their work, in lower case. Each can be switched off, so their absence proves nothing.
// Addresses are whole, because people work at these domains too.
const (
	agentAccounts = "copilot copilot-swe-agent[bot] claude[bot] cursor[bot] devin-ai-integration[bot] google-labs-jules[bot] " +
		"chatgpt-codex-connector[bot] factory-droid[bot] opencode-agent[bot]"
	agentAddresses = "copilot@github.com noreply@openai.com codex@openai.com noreply@anthropic.com cursoragent@cursor.com " +
		"aider@aider.chat noreply@aider.chat amp@ampcode.com noreply@opencode.ai"
	agentTrailers = "claude-session copilot-session amp-thread-id"
)

// agentFooter matches a line that an agent signs a description or a message with, and not a sentence that speaks of one.
var agentFooter = lazy.Regexp(`(?im)^[^\pL>\n]*(generated (with|by) \[(claude code|opencode)\]|made with \[cursor\]|made-with: cursor|` +
	`pr created automatically by jules|codex task\]\(https://chatgpt\.com/codex/)`)

func among(list, word string) bool {
	return slices.Contains(strings.Fields(list), strings.ToLower(word))
}

// SignedByAgent reports whether a pull request's author or description is an agent's.
func SignedByAgent(login, description string) bool {
	return among(agentAccounts, login) || agentFooter().MatchString(description)
}

// ByAgent reports whether a commit's author, co-authors or trailers show that an agent had a part in it.
func ByAgent(commit gitint.Commit) bool {
	for line := range strings.Lines(strings.ToLower(commit.Message)) {
		key, value, isTrailer := strings.Cut(strings.TrimSpace(line), ":")
		_, address, _ := strings.Cut(strings.TrimSuffix(value, ">"), "<")
		if isTrailer && among(agentTrailers, key) || key == "co-authored-by" && isAgentAddress(address) {
			return true
		}
	}
	return isAgentAddress(commit.AuthorEmail) || agentFooter().MatchString(commit.Message) || len(reconcile.ReceiptIDs(commit.Message)) > 0
}

func isAgentAddress(address string) bool {
	if account, onGitHub := strings.CutSuffix(strings.ToLower(address), "@users.noreply.github.com"); onGitHub {
		return among(agentAccounts, account[strings.Index(account, "+")+1:])
	}
	return among(agentAddresses, address)
}
