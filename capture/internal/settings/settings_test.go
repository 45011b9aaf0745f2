package settings

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
)

const marker = " hook agent"

func hooks(path, program string) Edit {
	return JSON(path, marker, Entries("hooks", `{"hooks": [{"command": `+Quote(program+marker)+`}]}`, "Start", "Stop"))
}

// file is a settings file, and the folder that keeps what it takes to undo an edit.
type file struct {
	t          *testing.T
	path, undo string
}

func newFile(t *testing.T, content string) file {
	f := file{t, filepath.Join(t.TempDir(), "settings.json"), t.TempDir()}
	f.write(content)
	return f
}

func (f file) write(content string) {
	if err := os.WriteFile(f.path, []byte(content), 0o600); err != nil {
		f.t.Fatal(err)
	}
}

func (f file) read() string {
	data, _ := os.ReadFile(f.path)
	return string(data)
}

func (f file) must(step func(string) (bool, error), wantChange bool) {
	f.t.Helper()
	if changed, err := step(f.undo); err != nil || changed != wantChange {
		f.t.Fatalf("got %v, %v on\n%s", changed, err, f.read())
	}
}

var originals = []string{
	"",
	"{}",
	"\ufeff{\r\n\t\"model\": \"x\"\r\n}\r\n",
	"// mine\n{\n    \"model\": \"x\", // why\n    /* last */\n}",
	`{"hooks":{"Stop":[{"hooks":[{"command":"notify"}]},],"Other":[]}}`,
}

func TestInstallCanBeRepeatedAndUndoneExactly(t *testing.T) {
	for _, original := range originals {
		f := newFile(t, original)
		edit := hooks(f.path, "orunmila")
		f.must(edit.Install, true)
		f.must(edit.Install, false)
		got := f.read()
		for _, kept := range []string{"// mine", "// why", "/* last */", "notify", "\ufeff"} {
			if strings.Contains(original, kept) != strings.Contains(got, kept) {
				t.Errorf("%q was lost:\n%s", kept, got)
			}
		}
		if strings.Count(got, marker) != 2 || strings.Contains(original, "\r\n") && strings.Count(got, "\n") != strings.Count(got, "\r\n") {
			t.Errorf("got %q", got)
		}
		f.must(edit.Uninstall, true)
		f.must(edit.Uninstall, false)
		if f.read() != original {
			t.Errorf("got %q, want %q", f.read(), original)
		}
	}
}

func TestAMovedProgramReplacesTheOldEntry(t *testing.T) {
	f := newFile(t, "{}")
	moved := `'/opt/my "tools"/orunmila'`
	f.must(hooks(f.path, "orunmila").Install, true)
	f.must(hooks(f.path, moved).Install, true)
	if got := hooks(f.path, "").Program(); got != moved || strings.Count(f.read(), marker) != 2 {
		t.Errorf("got %q in\n%s", got, f.read())
	}
	if f.must(hooks(f.path, moved).Uninstall, true); f.read() != "{}" {
		t.Errorf("got %q", f.read())
	}
}

func TestUninstallKeepsWhatTheUserAddedSince(t *testing.T) {
	f := newFile(t, "{\n  \"model\": \"x\"\n}\n")
	edit := hooks(f.path, "orunmila")
	f.must(edit.Install, true)
	f.write(strings.Replace(f.read(), `[{"command"`, `[{"command": "notify"}, {"command"`, 1))
	f.must(edit.Uninstall, true)
	var left struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	if Read(f.path, &left); len(left.Hooks) != 1 || len(left.Hooks["Start"][0].Hooks) != 1 || left.Hooks["Start"][0].Hooks[0].Command != "notify" {
		t.Errorf("got\n%s", f.read())
	}
}

func TestUninstallRemovesAFileThatHeldOnlyATeammatesInstall(t *testing.T) {
	f := newFile(t, "")
	edit := hooks(f.path, "orunmila").StartingFrom("{\n  \"version\": 1\n}\n")
	f.must(edit.Install, true)
	f.undo = t.TempDir()
	if f.must(edit.Uninstall, true); f.read() != "" {
		t.Errorf("%q is left", f.read())
	}
}

func TestAFileThatCannotBeEditedIsLeftAlone(t *testing.T) {
	for content, want := range map[string]string{`{"hooks": [`: "not valid JSON", `{"hooks": []}`: "no object", `{"hooks": {"Stop": 1}}`: "not a list", "[]": "no object"} {
		f := newFile(t, content)
		if _, err := hooks(f.path, "orunmila").Install(f.undo); err == nil || !strings.Contains(err.Error(), want) || f.read() != content {
			t.Errorf("%s: got %v, and %q", content, err, f.read())
		}
	}
}

func TestALinkAndAPrivateModeAreKept(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links and file modes")
	}
	f := newFile(t, "{}")
	link := filepath.Join(t.TempDir(), "link.json")
	if err := os.Symlink(f.path, link); err != nil {
		t.Fatal(err)
	}
	f.must(hooks(link, "orunmila").Install, true)
	target, _ := os.Readlink(link)
	if info, _ := os.Stat(f.path); target != f.path || info.Mode().Perm() != 0o600 || !strings.Contains(f.read(), marker) {
		t.Errorf("the link leads to %q, which has the mode %v and holds %q", target, info.Mode(), f.read())
	}
}

func TestAGroupWritableModeAndALinkToAnEmptiedFileAreKept(t *testing.T) {
	dir := t.TempDir()
	target, edit := filepath.Join(dir, "shared.json"), hooks(filepath.Join(dir, "settings.json"), "orunmila")
	if err := os.Symlink(target, edit.Path); err != nil {
		t.Skip(err)
	}
	if _, err := edit.Install(dir); err == nil || !isLink(edit.Path) {
		t.Fatalf("a link to nothing gave %v", err)
	}
	_ = os.WriteFile(target, []byte("{\n}\n"), 0o600)
	_ = os.Chmod(target, 0o666)
	_, _ = edit.Install(dir)
	changed, err := edit.Uninstall(t.TempDir()) // as on another machine
	if info, _ := os.Stat(target); !changed || err != nil || !isLink(edit.Path) || info.Mode() != 0o666 || edit.Program() != "" {
		t.Errorf("changed is %v, with %v and mode %v", changed, err, info.Mode())
	}
}

func TestAWholeFileNeverReplacesSomeoneElses(t *testing.T) {
	f := newFile(t, "mine")
	edit := File(f.path, marker, `run("orunmila`+marker+`")`)
	if _, err := edit.Install(f.undo); err == nil {
		t.Error("it was replaced")
	}
	f.must(edit.Uninstall, false)
	f.write(`older("orunmila` + marker + `")`)
	f.must(edit.Install, true)
	f.must(edit.Uninstall, true)
	if _, err := os.Stat(f.path); err == nil {
		t.Errorf("%q is left", f.read())
	}
}

func FuzzJSON(f *testing.F) {
	for _, original := range originals {
		f.Add([]byte(original))
	}
	edit := hooks("", "orunmila")
	f.Fuzz(func(t *testing.T, original []byte) {
		added, err := edit.Add(original)
		if err != nil {
			return
		}
		again, _ := edit.Add(added)
		removed, err := edit.Remove(added)
		if _, invalid := hujson.Parse([]byte(strings.TrimPrefix(string(removed), byteOrderMark))); string(again) != string(added) || err != nil || invalid != nil && removed != nil {
			t.Errorf("added %q, again %q, removed %q: %v, %v", added, again, removed, err, invalid)
		}
	})
}
