package ledger

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/internal/event"
)

// The test binary stands in for a writer in another process.
const (
	roleVariable = "LEDGER_TEST_ROLE"
	pathVariable = "LEDGER_TEST_PATH"
)

func TestMain(m *testing.M) {
	path := os.Getenv(pathVariable)
	switch os.Getenv(roleVariable) {
	case "write":
		writeUntilFailure(path)
	case "lock":
		if _, err := lockSession(path); err == nil {
			fmt.Println("locked")
			_, _ = os.Stdin.Read(make([]byte, 1))
		}
	default:
		m.Run()
	}
}

// writeUntilFailure prints each text once it has been recorded.
func writeUntilFailure(path string) {
	for n := range 100_000 {
		text := fmt.Sprint(os.Getpid(), "-", n)
		if err := Append(path, testHeader,
			event.Event{Kind: event.Message, Text: text, Output: os.Getenv("LEDGER_TEST_PADDING")}); err != nil {
			fmt.Fprint(os.Stderr, err)
			return
		}
		fmt.Println(text)
	}
}

func (s session) child(role, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = []string{roleVariable + "=" + role, pathVariable + "=" + s.path, "GORACE=atexit_sleep_ms=0"}
	return cmd
}

// killAfter kills a child once it has printed some lines, and returns all that it printed.
func (s session) killAfter(role string, lines int) (printed []string) {
	cmd := s.child(role, os.Args[0])
	out, err := cmd.StdoutPipe()
	s.must(err)
	_, err = cmd.StdinPipe()
	s.must(errors.Join(err, cmd.Start()))
	for scanner := bufio.NewScanner(out); scanner.Scan(); {
		if printed = append(printed, scanner.Text()); len(printed) == lines {
			s.must(cmd.Process.Kill())
		}
	}
	if _ = cmd.Wait(); len(printed) < lines {
		s.Fatalf("the child printed only %q", printed)
	}
	return printed
}

func (s session) wantRecorded(acknowledged []string) {
	s.Helper()
	texts := s.texts()
	for _, text := range acknowledged {
		if !slices.ContainsFunc(texts, func(read string) bool { return strings.TrimRight(read, " ") == text }) {
			s.Errorf("%s was recorded, and is lost", text)
		}
	}
}

func TestAKilledWriterLosesNothingThatItRecorded(t *testing.T) {
	s := newSession(t)
	var acknowledged []string
	for round := range 12 {
		acknowledged = append(acknowledged, s.killAfter("write", 1+round)...)
	}
	s.say("after")
	s.wantRecorded(append(acknowledged, "after"))
	s.wantWhole()
}

// A writer adds to the sidecar, then to the file, then sets the head. This stops it after each byte of its line.
func TestAWriterStoppedAtAnyByte(t *testing.T) {
	for _, before := range [][]string{nil, {"first"}} {
		s := newSession(t, before...)
		start, _ := os.ReadFile(s.path)
		oldHead, _ := os.ReadFile(headPath(s.path))
		s.say("victim")
		full := s.bytes()
		for length := len(start); length <= len(full); length++ {
			s.must(errors.Join(os.WriteFile(s.path, full[:length], 0o600), os.WriteFile(headPath(s.path), oldHead, 0o600)))
			s.wantWhole()
			s.say("next")
			s.wantWhole()
			s.wantRecorded(append(before, "next"))
			if header, err := ReadHeader(s.path); err != nil || header != testHeader {
				t.Fatalf("cut at %d: header %+v, %v", length, header, err)
			}
		}
	}
}

func TestATornLineIsAGapAndANote(t *testing.T) {
	for _, torn := range []string{`{"v":1,"seq":2,"prev":"ab`, `{"v":1,"se` + "\x00\x00\x00"} {
		s := newSession(t, "a")
		s.must(os.WriteFile(s.path, append(s.bytes(), torn...), 0o600))
		s.say("b", "c")
		s.wantTexts("a", "gap", "b", "c")
		if v, _ := Verify(s.dir); len(v.Flaws) != 1 || !v.Flaws[0].Explained || v.Flaws[0].Line != 3 {
			t.Errorf("found %+v", v.Flaws)
		}
	}
}

func TestTheLockOfADeadWriterIsFree(t *testing.T) {
	s := newSession(t, "a")
	s.killAfter("lock", 1)
	if !exists(filepath.Join(SidecarDir(s.path), "append.lock")) {
		t.Fatal("no lock was left behind")
	}
	s.say("b")
	s.wantTexts("a", "b")
}

// A limit on the size of the child's files fails its writes as a full disk does, part-way through.
func TestAFullDisk(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil && os.Getenv("CI") == "" {
		t.Skip("needs sh")
	}
	for full, padding := range map[string]int{"the session file": 0, "the sidecar": 700} {
		s := newSession(t)
		var failure bytes.Buffer
		cmd := s.child("write", "sh", "-c", `trap "" XFSZ; ulimit -f 8; exec "$0"`, os.Args[0])
		cmd.Env, cmd.Stderr = append(cmd.Env, "LEDGER_TEST_PADDING="+strings.Repeat(" ", padding)), &failure
		out, _ := cmd.Output()
		acknowledged := strings.Fields(string(out))
		if len(acknowledged) == 0 || !strings.Contains(failure.String(), "too large") {
			t.Fatalf("%s: %d events, then %q", full, len(acknowledged), failure.String())
		}
		s.say("with room again")
		s.wantRecorded(append(acknowledged, "with room again"))
		if s.wantWhole(); padding > 0 && !slices.Contains(s.texts(), "gap") {
			t.Errorf("%s: the loss left no gap", full)
		}
	}
}

func TestOnlyAWholeLineNamesItsFormat(t *testing.T) {
	s, newer := newSession(t, "a"), `"v":`+strconv.Itoa(Version+1)
	s.must(os.WriteFile(s.path, append(s.bytes(), "{"+newer...), 0o600))
	s.say("b")
	s.wantTexts("a", "gap", "b")

	s.must(os.WriteFile(s.path, []byte(`{"seq":"no longer a number",`+newer+"}\n"), 0o600))
	if _, _, err := Read(s.path, Whole); !errors.Is(err, ErrNewer) {
		t.Errorf("a line of another shape: %v", err)
	}
}

func TestANewerFormatIsLeftAlone(t *testing.T) {
	s := newSession(t, "a")
	newer := bytes.ReplaceAll(s.bytes(), []byte(`{"v":1`), []byte(`{"v":`+strconv.Itoa(Version+1)))
	s.must(os.WriteFile(s.path, newer, 0o600))
	_, _, reading := Read(s.path, Whole)
	_, verifying := Verify(s.dir)
	for doing, err := range map[string]error{"read": reading, "verify": verifying,
		"append": Append(s.path, testHeader, event.Event{Kind: event.Message, Text: "b"}),
		"seal":   Replace(s.path, Whole/8, nil), "prune": Remove(s.path)} {
		if !errors.Is(err, ErrNewer) || !strings.Contains(err.Error(), s.path) {
			t.Errorf("%s: %v", doing, err)
		}
	}
	if !bytes.Equal(s.bytes(), newer) || !HoldsContent(s.path) {
		t.Error("the session was changed")
	}
}
