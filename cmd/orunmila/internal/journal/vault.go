package journal

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture"
)

// Vault is an Obsidian vault, and the folder in it that holds the ledger. The plugin has a setting for that.
type Vault struct{ Dir, Folder string }

// DefaultFolder is the plugin's own default.
const DefaultFolder = "Audit"

// vaultFolder is the path of that folder.
type vaultFolder string

func (v Vault) folder() vaultFolder { return vaultFolder(filepath.Join(v.Dir, v.Folder)) }

func (v vaultFolder) path(names ...string) string {
	return filepath.Join(append([]string{string(v)}, names...)...)
}

// days returns the days that have a file in the ledger, oldest first.
func (v vaultFolder) days() (days []string, err error) {
	files, err := os.ReadDir(v.path("ledger"))
	for _, file := range files {
		day, isNote := strings.CutSuffix(file.Name(), ".md")
		if _, err := time.Parse(time.DateOnly, day); err == nil && isNote {
			days = append(days, day)
		}
	}
	return days, err
}

func (v vaultFolder) dayPath(day string) string { return v.path("ledger", day+".md") }

// state is the plugin's note of each agent's last seq. It trusts that file, so it must not be left behind the ledger.
type state struct {
	Agents  map[string]agentState `json:"agents"`
	Updated string                `json:"updated"`
	Version int                   `json:"version"`
}

type agentState struct {
	LastSeq int64 `json:"lastSeq"`
}

func (s state) note(agent string, seq int64) {
	if last, known := s.Agents[agent]; !known || seq > last.LastSeq {
		s.Agents[agent] = agentState{seq}
	}
}

func (s state) next(agent string) int64 {
	if last, known := s.Agents[agent]; known {
		return last.LastSeq + 1
	}
	return 0
}

// export is what is known of a vault while entries are added to it.
type export struct {
	vault vaultFolder
	state state
	days  map[string]*dayEnd
	// today is the day that is being added to.
	today *dayEnd
}

type dayEnd struct {
	appender
	latest time.Time
}

// Export appends the entries that the vault lacks, and replaces its digest.
func (v vaultFolder) Export(store capture.Store, journal entrySource, digest string) (exported, error) {
	if err := os.MkdirAll(v.path("ledger"), 0o777); err != nil {
		return exported{}, fmt.Errorf("vault %s: %w", v, err)
	}
	m, err := remember(store, "export", v.path())
	if err != nil {
		return exported{}, err
	}
	defer m.release()
	lacking, err := newBacklog(m)
	defer lacking.discard()
	if err != nil {
		return exported{}, err
	}
	x, err := v.beginExport(lacking)
	if err != nil {
		return exported{}, err
	}
	count, err := lacking.deliver(journal, x.add)
	if err = errors.Join(err, x.today.flush()); err != nil {
		return count, err
	}
	x.state.Updated = formatTime(time.Now())
	return count, errors.Join(replace(v.path("state.json"), oneLine(x.state)+"\n"), replace(v.path("digest.md"), digest))
}

func (v vaultFolder) beginExport(lacking backlog) (*export, error) {
	x := &export{vault: v, days: map[string]*dayEnd{}, today: &dayEnd{}}
	if data, _ := os.ReadFile(v.path("state.json")); json.Unmarshal(data, &x.state) != nil || x.state.Agents == nil {
		x.state = state{Agents: map[string]agentState{}}
	}
	x.state.Version = 1
	days, err := v.days()
	for _, day := range days {
		err = errors.Join(err, x.learn(day, lacking))
	}
	return x, err
}

// learn reads a day's file, and closes a block in which an earlier export broke off.
func (x *export) learn(day string, lacking backlog) (err error) {
	end, unfinished := &dayEnd{appender: appender{path: x.vault.dayPath(day)}}, false
	x.days[day] = end
	end.preface, err = eachBlock(end.path, ledgerMarker, func(b block, last bool) {
		if !b.closed && last { // any other open one is lost to readers
			b.closed, unfinished = true, true
		}
		if e, recorded, err := parseVaultEntry(b); err == nil {
			lacking.exclude(e.ID)
			lacking.exclude(e.SourceID)
			x.state.note(e.Agent, *e.Seq)
			end.latest = later(end.latest, recorded)
		}
	})
	if unfinished && err == nil {
		err, end.preface = appendTo(end.path, end.preface), ""
	}
	return err
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

const dayHeading = "# Audit ledger — %s\n\n" +
	"Each block is one receipt. Programs read the comments, so add to this note and change nothing in it.\n\n"

func (x *export) add(r capture.Entry) error {
	day := r.Recorded.UTC().Format(time.DateOnly)
	if x.days[day] == nil {
		x.days[day] = &dayEnd{appender: appender{path: x.vault.dayPath(day), preface: fmt.Sprintf(dayHeading, day)}}
	}
	end := x.days[day]
	if end != x.today { // in order, so that an interruption leaves no hole in the numbers
		if err := x.today.flush(); err != nil {
			return err
		}
		x.today = end
	}
	end.latest = later(end.latest, r.Recorded) // within a file, the times may not go back
	e := vaultEntryOf(r, x.state.next(r.Agent), end.latest)
	x.state.note(e.Agent, *e.Seq)
	return end.add(frame(ledgerMarker, oneLine(e), e.prose()))
}
