package capture

import (
	"fmt"
	"os"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/capture/internal/claudecode"
)

// adapters lists the agents. Transcripts are offered to them in this order.
func adapters() []adapter.Adapter {
	return []adapter.Adapter{claudecode.Adapter()}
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
	for _, a := range adapters() {
		if a.Shell == nil {
			continue
		}
		if session, inside := a.Shell(); inside {
			return a.ID, session, true
		}
	}
	return "", "", false
}

func placeOf(root string, global bool) adapter.Place {
	home, _ := os.UserHomeDir()
	return adapter.Place{Home: home, Root: root, Global: global}
}
