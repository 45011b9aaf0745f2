package adapter

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
)

// Plans reports whether a tool's input is a plan, a to-do list or a question to the user.
func Plans(tool string) bool {
	switch tool {
	case "ExitPlanMode", "exit_plan_mode", "CreatePlan", "update_plan", "TodoWrite", "todowrite", "write_todos", "update_todo",
		"TaskCreate", "AskUserQuestion", "AskQuestion", "ask_user", "request_user_input", "question":
		return true
	}
	return false
}

// Sentences returns the strings in a JSON value that have more than one word, a line for each.
func Sentences(value []byte) string {
	var found []string
	for decoder := json.NewDecoder(bytes.NewReader(value)); ; {
		token, err := decoder.Token()
		if err != nil {
			return Shorten(strings.Join(found, "\n"))
		}
		if text, ok := token.(string); ok && strings.Contains(text, " ") {
			found = append(found, text)
		}
	}
}

// Note attaches words to the latest event, and reports false if there is none.
func Note(events []event.Event, text string) bool {
	for i := len(events) - 1; i >= 0 && text != ""; i-- {
		if e := &events[i]; e.Kind != "" {
			e.Notes = append(e.Notes, text)
			return true
		}
	}
	return false
}

// NotePlan keeps the words of a call that plans or asks.
func (l *Log) NotePlan(c Call) {
	if Plans(c.Name) && l.Subagent == "" {
		input, _ := json.Marshal(c.Args)
		Note(l.Events, Sentences(input))
	}
}

// clientOpenings start the prompts that clients write themselves.
var clientOpenings = []string{
	"This session is being continued from", "Base directory for this skill:", "# AGENTS.md instructions", "Stop hook feedback",
	"Briefly inform the user about", "Another language model started to solve", "Continue if you have next steps",
}

// Automatic reports whether a client wrote a prompt: it opens in a known way, or has nothing outside tags such as <agent-message>.
func Automatic(prompt string) bool {
	rest := strings.TrimSpace(prompt)
	for strings.HasPrefix(rest, "<") {
		tag := rest[1:max(1, strings.IndexAny(rest, " >"))]
		_, after, closed := strings.Cut(rest, "</"+tag+">")
		if !closed || !strings.ContainsAny(tag, "-_") || strings.HasPrefix(tag, "user") || strings.HasPrefix(tag, "command-") {
			return false
		}
		if rest = strings.TrimSpace(after); rest == "" {
			return true
		}
	}
	return slices.ContainsFunc(clientOpenings, func(opening string) bool { return strings.HasPrefix(rest, opening) })
}
