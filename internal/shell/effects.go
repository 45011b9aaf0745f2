package shell

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

const (
	lookingPrograms = " : [ [[ ag awk basename bat cat cd cmp column comm cut date df diff dig dirname du echo egrep exit export false" +
		" fd fgrep file find grep head hostname id jq kill less ls lsof md5sum more nl od pgrep ping pkill popd printenv" +
		" printf ps pushd pwd read readlink realpath rg sed seq set sha256sum shasum sleep sort stat tac tail test tr tree" +
		" true type uname uniq wait wc which whoami xxd yq command eza Get-ChildItem Get-Content Measure-Object Out-String" +
		" Pop-Location Push-Location Select-Object Select-String Set-Location Write-Host Write-Output "
	lookingGit = " blame branch cat-file check-ignore config describe diff diff-tree fetch grep log ls-files ls-remote ls-tree merge-base" +
		" reflog remote rev-list rev-parse shortlog show show-ref status tag add push "
)

func listed(list, word string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

// Git returns a git step's subcommand and its arguments, or "".
func (s Step) Git() (subcommand string, args []string) {
	if s.Program() != "git" {
		return "", nil
	}
	for i := 1; i < len(s.Args); i++ {
		if arg := s.Args[i]; listed(" -C -c --git-dir --work-tree --namespace ", arg) {
			i++
		} else if !strings.HasPrefix(arg, "-") {
			return arg, s.Args[i+1:]
		}
	}
	return "", nil
}

// Looks reports whether the program, redirections aside, is known to leave the work tree alone.
func (s Step) Looks() bool {
	if subcommand, _ := s.Git(); subcommand != "" {
		return listed(lookingGit, subcommand)
	}
	return listed(lookingPrograms, s.Program()) && !s.InPlace() && !s.actsOnMatches()
}

// MayWrite reports whether the program or its redirections could change the work tree.
func (s Step) MayWrite() bool { return !s.Looks() || len(s.Outputs) > 0 }

// actsOnMatches reports whether a search for files deletes them, or hands them to a program that may write.
func (s Step) actsOnMatches() bool {
	var acting string
	switch s.Program() {
	case "find":
		acting = " -delete -exec -execdir -ok -okdir "
	case "fd":
		acting = " -x -X --exec --exec-batch "
	default:
		return false
	}
	for i, arg := range s.Args {
		run := Step{Args: s.Args[i+1:]}
		if listed(acting, arg) && (arg == "-delete" || !listed(lookingPrograms, run.Program()) || run.InPlace()) {
			return true
		}
	}
	return false
}

// InPlace reports whether a stream editor was told to rewrite its files.
func (s Step) InPlace() bool {
	return listed(" sed gsed perl yq awk ruby ", s.Program()) && slices.ContainsFunc(s.Args[1:], func(arg string) bool {
		flags, _, _ := strings.Cut(arg, ".")
		return strings.HasPrefix(arg, "--in-place") || arg == "--inplace" ||
			len(flags) <= 5 && strings.HasPrefix(flags, "-") && !strings.HasPrefix(flags, "--") && strings.Contains(flags, "i")
	})
}

// MayWrite reports whether a line could change the work tree, and so deserves a scan.
func MayWrite(line string) bool {
	steps, ok := Parse(line)
	return !ok || slices.ContainsFunc(steps, Step.MayWrite)
}

// Moves reports whether a git step brings other content into the work tree, or takes work away, without authoring any.
func (s Step) Moves() bool {
	subcommand, args := s.Git()
	if subcommand == "stash" {
		return len(args) == 0 || args[0] != "list" && args[0] != "show"
	}
	if subcommand == "checkout" {
		return !s.Restores()
	}
	return listed(" switch pull rebase merge cherry-pick am bisect ", subcommand) ||
		s.Program() == "gh" && len(s.Args) > 2 && s.Args[1] == "pr" && listed(" checkout merge ", s.Args[2])
}

// Restores reports whether a git step throws uncommitted changes away.
func (s Step) Restores() bool {
	switch subcommand, args := s.Git(); subcommand {
	case "checkout":
		return slices.Contains(args, "--") || !slices.Contains(args, "-b") && slices.ContainsFunc(args, func(arg string) bool {
			extension := path.Ext(arg)
			return extension == "." || len(extension) > 1 && unicode.IsLetter(rune(extension[1]))
		})
	case "restore":
		return !slices.Contains(args, "--staged") || slices.Contains(args, "--worktree")
	case "reset":
		return slices.Contains(args, "--hard")
	}
	return false
}

// OnlyCommits reports whether a line runs git commit and moves HEAD in no other way.
func OnlyCommits(line string) bool {
	steps, _ := Parse(line)
	return !slices.ContainsFunc(steps, Step.Moves) &&
		slices.ContainsFunc(steps, func(s Step) bool { subcommand, _ := s.Git(); return subcommand == "commit" })
}

// OnlyMoves reports whether all that a line can change is what git brings in or takes away.
func OnlyMoves(line string) bool {
	steps, ok := Parse(line)
	return ok && !slices.ContainsFunc(steps, func(s Step) bool { return s.MayWrite() && !s.Moves() })
}
