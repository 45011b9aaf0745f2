package setup

import (
	"fmt"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/gitint"
)

// ListAgents prints each agent, and what can be seen of its work.
func ListAgents() error {
	root := ""
	if repo, err := gitint.Find("."); err == nil {
		root = repo.Root
	}
	for _, agent := range capture.Agents(root) {
		fmt.Printf("%-12s %s\n  sees       %s\n  misses     %s\n", agent.ID, standing(agent), agent.Sees, agent.Misses)
		if agent.Tried != "" {
			fmt.Println("  tried      " + agent.Tried)
		}
	}
	return nil
}

func standing(agent capture.Agent) string {
	var files []string
	for _, path := range agent.HookFiles {
		files = append(files, console.ShortPath(path))
	}
	switch {
	case len(files) > 0:
		return "installed in " + strings.Join(files, " and ")
	case agent.Found && agent.Hookless:
		return "found; it has no hooks, so its own files are read"
	case agent.Found:
		return "found, not installed"
	case agent.ID == "generic":
		return "needs no install"
	}
	return "not found"
}
