package gitcall

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/shell"
)

// Amending reports whether the git commit that started this process, as its hook, replaces HEAD. known is false if that cannot be seen.
func Amending() (amends, known bool) {
	subcommand, options := callingGit()
	known = subcommand == "commit"
	return known && slices.ContainsFunc(options, isAmend), known
}

// DryRun reports whether this process is the hook of a git push that will send nothing.
func DryRun() bool {
	subcommand, options := callingGit()
	return subcommand == "push" && slices.ContainsFunc(options, func(option string) bool {
		letters, _, _ := strings.Cut(option, "o") // -o takes the rest as its value
		isShort := strings.HasPrefix(option, "-") && !strings.HasPrefix(option, "--")
		return strings.HasPrefix(option, "--dr") || isShort && strings.Contains(letters, "n")
	})
}

// callingGit returns the arguments of the nearest git among this process's ancestors, since git tells its hooks nothing of them.
func callingGit() (subcommand string, options []string) {
	const mostAncestors = 16 // hook managers put a few processes in between
	describe := processFromPS
	if runtime.GOOS == "linux" {
		describe = processFromProc
	}
	for pid, n := os.Getppid(), 0; pid > 0 && n < mostAncestors; n++ {
		var args []string
		if pid, args = describe(pid); len(args) > 0 && filepath.Base(args[0]) == "git" {
			return shell.Step{Args: args}.Git()
		}
	}
	return "", nil
}

// isAmend allows for git's abbreviations.
func isAmend(option string) bool {
	return slices.Contains([]string{"--am", "--ame", "--amen", "--amend"}, option)
}

func processFromProc(pid int) (parent int, args []string) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	_, rest, _ := strings.Cut(string(status), "\nPPid:")
	_, _ = fmt.Sscan(rest, &parent)
	return parent, strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00")
}

// processFromPS splits an argument that holds spaces, since ps does not quote it.
func processFromPS(pid int) (parent int, args []string) {
	out, _ := exec.Command("/bin/ps", "-ww", "-o", "ppid=", "-o", "args=", "-p", strconv.Itoa(pid)).Output()
	fields := strings.Fields(string(out))
	if len(fields) == 0 {
		return 0, nil
	}
	parent, _ = strconv.Atoi(fields[0])
	return parent, fields[1:]
}
