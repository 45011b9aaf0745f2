package receipt

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
)

// digest identifies what a change does to code. It is a sum over the pairs of neighbouring lines that the change
// makes, less those that it breaks. So it does not depend on line numbers or on how a diff was aligned, which
// lets it survive a rebase, and the digests of successive changes add up to that of their squash.
//
// Receipts of format 1 hold digests, so the sum must stay as it is.
type digest uint32

func (d digest) String() string { return fmt.Sprintf("%08x", uint32(d)) }

func (d digest) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

func (d *digest) UnmarshalText(text []byte) error {
	value, err := strconv.ParseUint(string(text), 16, 32)
	if *d = digest(value); err != nil {
		return errors.New("its digest of the code is not valid")
	}
	return nil
}

func hashOf(text string) digest {
	sum := sha256.Sum256([]byte(text))
	return digest(binary.BigEndian.Uint32(sum[:]))
}

func digestOf(changes []diff.File) (sum digest) {
	for _, file := range changes {
		if !IsSource(file) {
			continue
		}
		if file.Op != diff.Deleted {
			sum += hashOf(file.Path)
		}
		if file.Op != diff.Added {
			sum -= hashOf(cmp.Or(file.OldPath, file.Path))
		}
		for _, hunk := range file.Hunks {
			sum += pairsOf(hunk, "-") - pairsOf(hunk, "+")
		}
	}
	return sum
}

// pairsOf sums one side of a hunk. The pairs in its context are on both sides, and cancel.
func pairsOf(hunk diff.Hunk, otherSide string) (sum digest) {
	const edge = "\x00"
	previous := edge
	for _, line := range hunk.Lines {
		if line != "" && !strings.HasPrefix(line, otherSide) {
			sum += hashOf(previous + "\n" + line[1:])
			previous = line[1:]
		}
	}
	if previous == edge {
		return 0
	}
	return sum + hashOf(previous+"\n"+edge)
}

// digested is part of format 1. It must not follow the list of languages that the rules know, which may grow.
var digested = lazy.Set("astro bash bat bats c cc cjs clj cpp cs cshtml cts cu cxx dart erb erl ex exs fish fs fx gd gemspec glsl" +
	" go graphql groovy h heex hlsl hpp hs java jl js jsx kt kts lua m mjs ml mm mts nim nix php pkl pl prisma proto ps1 py pyi rake" +
	" razor rb rs scala sh sol sql svelte swift tf ts tsx vb vue wgsl xaml zig zsh")

// IsSource reports whether a file counts towards a digest.
func IsSource(file diff.File) bool {
	return digested(strings.ToLower(strings.TrimPrefix(path.Ext(file.Path), ".")))
}

// ChangedCode returns the files whose change could alter the result of a check.
func ChangedCode(changes []diff.File) []diff.File {
	return slices.DeleteFunc(slices.Clone(changes), func(file diff.File) bool {
		return !IsSource(file) || files.IsDerived(file) || !files.ChangesBehaviour(file)
	})
}
