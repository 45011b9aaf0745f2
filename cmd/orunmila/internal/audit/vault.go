package audit

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture"
)

// Vault is the folder of an Obsidian vault.
type Vault string

func (v Vault) path(names ...string) string {
	return filepath.Join(append([]string{string(v), "Audit"}, names...)...)
}

// dayFile is one file of a vault's ledger.
type dayFile struct {
	day, path string
	data      []byte
	blocks    []block
}

// eachDay passes the day files to visit, oldest first.
func (v Vault) eachDay(visit func(dayFile)) error {
	files, err := os.ReadDir(v.path("ledger"))
	if err != nil {
		return err
	}
	for _, file := range files {
		day, isNote := strings.CutSuffix(file.Name(), ".md")
		if _, err := time.Parse(time.DateOnly, day); err != nil || !isNote {
			continue
		}
		path := v.path("ledger", file.Name())
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		visit(dayFile{day, path, data, readBlocks(data, ledgerMarker)})
	}
	return nil
}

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

// export is what a vault holds, and what is about to be added to it.
type export struct {
	state state
	ids   map[string]bool
	days  map[string]*dayEnd
}

type dayEnd struct {
	latest time.Time
	// preface goes before the first new block.
	preface string
	added   strings.Builder
	// unfinished means that an earlier export broke off inside a block.
	unfinished bool
}

// Export appends the receipts that the vault lacks, which must come oldest first, and replaces its digest.
func (v Vault) Export(store capture.Store, receipts []capture.Receipt, digest string) (added int, err error) {
	if _, err := os.Stat(string(v)); err != nil {
		return 0, err
	}
	m, err := remember(store, "export", v.path())
	if err != nil {
		return 0, err
	}
	defer m.release()
	x, err := v.beginExport()
	if err != nil {
		return 0, err
	}
	for _, r := range receipts {
		if x.add(r) {
			added++
		}
	}
	for _, day := range slices.Sorted(maps.Keys(x.days)) { // in order, so that an interruption leaves no hole in the numbers
		if end := x.days[day]; end.added.Len() > 0 || end.unfinished {
			if err := appendTo(v.path("ledger", day+".md"), end.preface+end.added.String()); err != nil {
				return 0, err
			}
		}
	}
	x.state.Updated = formatTime(time.Now())
	return added, errors.Join(os.MkdirAll(v.path("ledger"), 0o777), replace(v.path("state.json"), oneLine(x.state)+"\n"), replace(v.path("digest.md"), digest))
}

func (v Vault) beginExport() (*export, error) {
	x := &export{ids: map[string]bool{}, days: map[string]*dayEnd{}}
	if data, _ := os.ReadFile(v.path("state.json")); json.Unmarshal(data, &x.state) != nil || x.state.Agents == nil {
		x.state = state{Agents: map[string]agentState{}}
	}
	x.state.Version = 1
	err := v.eachDay(x.learn)
	if errors.Is(err, fs.ErrNotExist) {
		return x, nil
	}
	return x, err
}

func (x *export) learn(file dayFile) {
	end := &dayEnd{preface: mending(file.data, file.blocks, ledgerMarker)}
	x.days[file.day] = end
	for i, b := range file.blocks {
		// Mending will close the last block, and then it counts. Any other open one is lost to readers.
		if !b.closed && i == len(file.blocks)-1 {
			b.closed, end.unfinished = true, true
		}
		if e, recorded, err := parseEntry(b); err == nil {
			x.ids[e.ID], x.ids[e.SourceID] = true, true
			x.state.note(e.Agent, *e.Seq)
			end.latest = later(end.latest, recorded)
		}
	}
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func (x *export) add(r capture.Receipt) bool {
	// It may also have reached the vault through an inbox.
	if x.ids[r.ID] || x.ids[messageID(r.ID)] || r.SourceID != "" && x.ids[r.SourceID] {
		return false
	}
	day := r.Recorded.UTC().Format(time.DateOnly)
	if x.days[day] == nil {
		x.days[day] = &dayEnd{preface: "# Audit ledger — " + day + "\n\nEach block is one receipt. Programs read the comments, so add to this note and change nothing in it.\n\n"}
	}
	end := x.days[day]
	end.latest = later(end.latest, r.Recorded) // within a file, the times may not go back
	e := entryOf(r, x.state.next(r.Agent), end.latest)
	x.ids[r.ID] = true
	x.state.note(e.Agent, *e.Seq)
	end.added.WriteString(frame(ledgerMarker, oneLine(e), e.prose()))
	return true
}
