package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
)

func init() { commands = append(commands, agentsCommand) }

func agentsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "agents",
		GroupID: groupInspect,
		Short:   "List the agents, and what can be seen of each",
		Long:    "List each agent, whether it is found and installed here, and what can and cannot be seen of its work.",
		Example: "  orunmila agents",
		Args:    cobra.NoArgs,
		Run: func(*cobra.Command, []string) {
			root := ""
			if repo, err := gitint.Find("."); err == nil {
				root = repo.Root
			}
			for _, agent := range capture.Agents(root) {
				fmt.Printf("%-12s %s\n  sees       %s\n  misses     %s\n", agent.ID, standing(agent), agent.Sees, agent.Misses)
				if agent.Untried {
					fmt.Println("  note       written from its documents, and never tried against the real client")
				}
			}
		},
	}
}

func standing(agent capture.Agent) string {
	var files []string
	for _, path := range agent.HookFiles {
		files = append(files, shortPath(path))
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
