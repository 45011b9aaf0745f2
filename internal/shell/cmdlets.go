package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
)

var (
	// counterpartOf gives the POSIX program that does what a cmdlet or its alias does.
	counterpartOf = lazy.Table(func() map[string]string {
		return map[string]string{
			"cd": "set-location push-location sl cd", "cat": "get-content gc type", "echo": "write-host write-output write-error",
			"grep": "select-string sls where-object where ? findstr", "tail": "select-object select", "tee": "tee-object",
			"rm": "remove-item rm ri del rd", "cp": "copy-item copy cpi", "mv": "move-item move mi rename-item ren",
			"touch": "new-item ni", ">": "set-content out-file", ">>": "add-content", "/dev/null": "out-null",
			"ls": "pop-location start-sleep out-string out-host dir gci ft fl % foreach-object",
		}
	})
	// onlyReads are the verbs of cmdlets that change nothing.
	onlyReads = lazy.Set("get test measure format sort group compare convertto convertfrom join split resolve write")
	// switches take no value.
	switches = lazy.Set("-force -recurse -raw -append -nonewline -passthru -noclobber -whatif -unique -r -f -rf")
)

// asPOSIX returns the words of a command as a POSIX shell would have them, and a redirection if it takes one.
func asPOSIX(args []string) (posix []string, redirection string) {
	if len(args) == 0 {
		return []string{":"}, ""
	}
	name := strings.ToLower(args[0])
	program, isCmdlet := counterpartOf(name)
	if verb, _, hasNoun := strings.Cut(name, "-"); !isCmdlet && hasNoun && onlyReads(verb) && !strings.ContainsAny(name, "./") {
		return []string{"ls"}, ""
	} else if !isCmdlet {
		return append([]string{withoutLauncherSuffix(args[0])}, args[1:]...), ""
	}
	named, operands := parametersOf(args[1:])
	if given := cmp.Or(named["-path"], named["-literalpath"], named["-filepath"]); given != "" {
		operands = slices.Insert(operands, 0, given)
	}
	operands = append(operands, "", "")
	first, second := operands[0], cmp.Or(named["-destination"], named["-newname"], named["-value"], operands[1])
	switch {
	case program == "tail" && named["-first"] != "":
		return []string{"head", "-n", named["-first"]}, ""
	case program == "tail":
		return []string{"tail", "-n", cmp.Or(named["-last"], "+1")}, ""
	case program == "grep" || program == "echo":
		return append([]string{program}, args[1:]...), ""
	case program == "/dev/null":
		return []string{"cat"}, ">/dev/null"
	case program == "touch" && strings.EqualFold(cmp.Or(named["-itemtype"], named["-type"]), "directory"):
		return []string{"mkdir", path.Join(first, named["-name"])}, ""
	case program == "touch" && second == "":
		return []string{"touch", path.Join(first, named["-name"])}, ""
	case program == "touch" || program[0] == '>':
		if redirection = ">" + quote(first); program == ">>" || named["-append"] != "" {
			redirection = ">" + redirection
		}
		if second == "" || strings.Contains(second, "$") {
			return []string{"cat"}, redirection
		}
		return []string{"cat"}, redirection + " <<<" + quote(second)
	case name == "rename-item" || name == "ren":
		return []string{"mv", first, path.Join(path.Dir(first), second)}, ""
	case program == "cp" || program == "mv":
		return []string{program, first, second}, ""
	case program == "ls" || strings.HasPrefix(strings.ToLower(first), "env:"):
		return []string{"ls"}, ""
	}
	paths := strings.Split(strings.Join(operands, ","), ",")
	return append([]string{program}, slices.DeleteFunc(paths, func(each string) bool { return each == "" })...), ""
}

func parametersOf(args []string) (named map[string]string, operands []string) {
	named = map[string]string{}
	for i := 0; i < len(args); i++ {
		switch name := strings.ToLower(args[i]); {
		case !strings.HasPrefix(name, "-"):
			operands = append(operands, args[i])
		case switches(name) || strings.Contains(name, ":") || i+1 == len(args):
			named[name] = "yes"
		default:
			i++
			named[name] = args[i]
		}
	}
	return named, operands
}

// withoutLauncherSuffix turns the launcher that a tool has on Windows into that tool. A project's own script keeps its name.
func withoutLauncherSuffix(program string) string {
	suffix := strings.ToLower(path.Ext(program))
	bare := strings.TrimSuffix(program, path.Ext(program))
	isInstalled := !strings.Contains(program, "/") || strings.Contains(program, "bin/") || listed(" gradlew mvnw ", path.Base(bare))
	if suffix == ".exe" || isInstalled && (suffix == ".cmd" || suffix == ".bat") {
		return bare
	}
	return program
}
