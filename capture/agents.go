package capture

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/capture/internal/agent/aider"
	"github.com/orunmila-dev/orunmila/capture/internal/agent/antigravity"
	"github.com/orunmila-dev/orunmila/capture/internal/agent/claudecode"
	"github.com/orunmila-dev/orunmila/capture/internal/agent/codex"
	"github.com/orunmila-dev/orunmila/capture/internal/agent/continuecli"
	"github.com/orunmila-dev/orunmila/capture/internal/agent/copilot"
	"github.com/orunmila-dev/orunmila/capture/internal/agent/cursor"
	"github.com/orunmila-dev/orunmila/capture/internal/agent/gemini"
	"github.com/orunmila-dev/orunmila/capture/internal/agent/generic"
	"github.com/orunmila-dev/orunmila/capture/internal/agent/opencode"
	"github.com/orunmila-dev/orunmila/capture/internal/agent/pi"
	"github.com/orunmila-dev/orunmila/gitint"
)

// adapters lists the agents.
func adapters() []adapter.Adapter {
	return []adapter.Adapter{
		claudecode.Adapter(), codex.Adapter(), gemini.Adapter(), cursor.Adapter(), copilot.Adapter(),
		opencode.Adapter(), antigravity.Adapter(), aider.Adapter(), continuecli.Adapter(), pi.Adapter(), generic.Adapter(),
	}
}

func adapterFor(id string) (adapter.Adapter, error) {
	var known []string
	for _, a := range adapters() {
		if a.ID == id {
			return a, nil
		}
		known = append(known, a.ID)
	}
	return adapter.Adapter{}, fmt.Errorf("unknown agent %q; the agents are %s", id, strings.Join(known, ", "))
}

// AgentShell reports whether an agent's shell tool started this process. The session is "" if the agent does not tell.
func AgentShell() (agent, session string, inside bool) {
	var shells []Ref
	for _, a := range adapters() {
		if a.Shell == nil {
			continue
		}
		if session, inside := a.Shell(); inside {
			shells = append(shells, Ref{Agent: a.ID, ID: session})
		}
	}
	if len(shells) == 0 {
		return "", "", false
	}
	shell := innermost(shells)
	return shell.Agent, shell.ID, true
}

// innermost picks among agents that were started from one another's shells, and so inherit one another's variables.
// The outer ones are waiting, so the inner one is the last that did anything in this work tree.
func innermost(shells []Ref) Ref {
	if len(shells) == 1 {
		return shells[0]
	}
	store, noStore := DefaultStore()
	if repo, err := gitint.Find("."); err == nil && noStore == nil {
		newestFirst, _ := store.Sessions(repo)
		for _, ref := range newestFirst {
			isItsShell := func(shell Ref) bool { return shell.Agent == ref.Agent && (shell.ID == "" || shell.ID == ref.ID) }
			if i := slices.IndexFunc(shells, isItsShell); i >= 0 {
				return shells[i]
			}
		}
	}
	return shells[0]
}

func placeOf(root string, global bool) adapter.Place {
	home, _ := os.UserHomeDir()
	return adapter.Place{Home: home, Root: root, Global: global}
}
