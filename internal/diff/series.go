package diff

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// mostSeriesLines bounds the work of squashing. The lines above a hunk count once, and a little for each further hunk.
const mostSeriesLines = 2_000_000

// squashInEitherOrder serves git log, which lists the newest commit first unless told otherwise.
// In the wrong order patches do not fit, or fail to cancel.
func squashInEitherOrder(patches []File) ([]File, error) {
	forward, err := Squash(patches)
	slices.Reverse(patches)
	backward, errBackward := Squash(patches)
	if errBackward == nil && (err != nil || sizeOf(backward) < sizeOf(forward)) {
		return backward, nil
	}
	return forward, err
}

func sizeOf(files []File) (size int) {
	for _, file := range files {
		size += 1 + len(file.Added()) + len(file.Removed())
	}
	return size
}

// Squash returns the net change of patches, oldest first. Where a file's patches do not add up, it returns them and an error.
func Squash(patches []File) (net []File, err error) {
	var histories [][]File
	latest := map[string]int{} // the history that has reached each path
	for _, patch := range patches {
		from := cmp.Or(patch.OldPath, patch.Path)
		i, seen := latest[from]
		if !seen {
			i, histories = len(histories), append(histories, nil)
		}
		delete(latest, from)
		latest[patch.Path], histories[i] = i, append(histories[i], patch)
	}
	budget := mostSeriesLines
	for _, history := range histories {
		file := history[0]
		if len(history) > 1 {
			var cause error
			if file, cause = netChange(history, &budget); cause != nil {
				err = cmp.Or(err, fmt.Errorf("the patches of %s %w; give their net change, as from git diff A...B", history[0].Path, cause))
				net = append(net, history...)
			}
		}
		if file.Op != "" {
			net = append(net, file)
		}
	}
	slices.SortStableFunc(net, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	return net, err
}

var errUnrelated = errors.New("do not follow one another")

// netChange squashes the patches of one file. If they cancel out, the result has no Op.
func netChange(history []File, budget *int) (File, error) {
	first, last := history[0], history[len(history)-1]
	origin, opaque := cmp.Or(first.OldPath, first.Path), slices.ContainsFunc(history, func(patch File) bool { return patch.Opaque })
	var text partialText
	for i, patch := range history {
		if i > 0 && (patch.Op == Added) != (history[i-1].Op == Deleted) {
			return File{}, errUnrelated
		}
		if !opaque {
			if err := text.apply(patch.Hunks, budget); err != nil {
				return File{}, err
			}
		}
	}
	net := File{Path: last.Path, Op: Modified, Opaque: opaque, Generated: first.Generated || last.Generated, Hunks: text.hunks()}
	switch {
	case first.Op == Added && last.Op == Deleted:
		return File{}, nil
	case first.Op == Added:
		net.Op = Added
	case last.Op == Deleted:
		net.Op, net.Path = Deleted, origin
	case origin != last.Path:
		net.Op, net.OldPath = Renamed, origin
	case !opaque && len(net.Hunks) == 0 && len(text.before) > 0:
		return File{}, nil
	}
	return net, nil
}

// partialText is a file before and after some patches, as far as they show it. A line that both have is shared.
type partialText struct{ before, after []*string }

// unseen starts the stand-in for a line that no patch has shown.
const unseen = "\x00"

func (t *partialText) apply(hunks []Hunk, budget *int) error {
	shift := 0
	for _, hunk := range hunks {
		at, replaced := hunk.OldStart+shift, 0
		if slices.ContainsFunc(hunk.Lines, func(line string) bool { return line[0] != '+' }) {
			at-- // otherwise the header names the line above
		}
		if at < 0 {
			return errUnrelated
		}
		if *budget -= max(0, at-len(t.after)) + len(t.after)/100; *budget < 0 || len(t.before)+len(t.after) > mostLines {
			return errors.New("are too long to add up")
		}
		t.reach(at)
		var lines []*string
		for _, line := range hunk.Lines {
			if line[0] == '+' {
				lines = append(lines, new(line[1:]))
				continue
			}
			replaced++
			t.reach(at + replaced)
			old := t.after[at+replaced-1]
			if *old != line[1:] && !strings.HasPrefix(*old, unseen) {
				return errUnrelated
			}
			if *old = line[1:]; line[0] == ' ' {
				lines = append(lines, old)
			}
		}
		t.after, shift = slices.Replace(t.after, at, at+replaced, lines...), shift+len(lines)-replaced
	}
	return nil
}

// reach makes the text at least so many lines long.
func (t *partialText) reach(lines int) {
	for len(t.after) < lines {
		line := unseen + strconv.Itoa(len(t.before))
		t.before, t.after = append(t.before, &line), append(t.after, &line)
	}
}

func (t *partialText) hunks() []Hunk {
	lines := markLines(joined(t.before), joined(t.after))
	for i, line := range lines {
		if strings.HasPrefix(line[1:], unseen) {
			lines[i] = " "
		}
	}
	return groupHunks(lines)
}

func joined(lines []*string) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(*line + "\n")
	}
	return text.String()
}
