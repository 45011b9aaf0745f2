// Package index remembers which sessions wrote which lines, so that a commit need not read the others.
//
// It is a cache. A folder holds a list of the sessions that were read, and their marks in buckets by file. The list has each
// bucket's checksum, so a torn or lost write is noticed, and costs only the time to read the sessions again.
package index

import (
	"errors"
	"fmt"
	"hash/crc32"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
)

// ErrDamaged means that the index cannot be trusted.
var ErrDamaged = errors.New("the index is damaged")

const (
	listFile = "sessions"
	// heading changes whenever marks are made differently.
	heading = "orunmila index 3"
	// mostAuthors is how many sessions are found by one mark. When many wrote the same line, it is the last ones'.
	mostAuthors = 3
)

// Index is one repository's.
type Index struct {
	dir string
	// Stamps says, by session, what state it was in when it was read.
	Stamps    map[string]string
	checksums map[string]string
	// buckets holds those that were read. Each line is a file's hash, a session and its marks, the latest last.
	buckets map[string][]string
	unsaved map[string]bool
}

// Empty returns an index that will replace whatever dir holds.
func Empty(dir string) *Index {
	return &Index{dir, map[string]string{}, map[string]string{}, map[string][]string{}, map[string]bool{}}
}

// Open returns the index in dir, or an empty one.
func Open(dir string) *Index {
	x := Empty(dir)
	data, _ := os.ReadFile(filepath.Join(dir, listFile))
	first, list, _ := strings.Cut(string(data), "\n")
	if first != heading+" "+checksum(list) {
		return x
	}
	x.Stamps = make(map[string]string, strings.Count(list, "\n"))
	for line := range strings.Lines(list) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		if bucket, isBucket := strings.CutPrefix(name, "/"); isBucket {
			x.checksums[bucket] = value
		} else {
			x.Stamps[unescaped(name)] = unescaped(value)
		}
	}
	return x
}

func checksum(text string) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(text))) }

var separators = strings.NewReplacer("%", "%25", "\t", "%09", "\n", "%0A")

func escaped(text string) string { return separators.Replace(text) }

func unescaped(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	text, _ = url.PathUnescape(text)
	return text
}

// open reads the bucket of a file, and returns its name and the start of that file's lines.
func (x *Index) open(file string) (bucket, prefix string, err error) {
	hash := checksum(file)
	bucket = hash[:2]
	if _, isRead := x.buckets[bucket]; !isRead && x.checksums[bucket] != "" {
		data, _ := os.ReadFile(filepath.Join(x.dir, bucket))
		if checksum(string(data)) != x.checksums[bucket] {
			return "", "", ErrDamaged
		}
		x.buckets[bucket] = strings.Split(string(data), "\n")
	}
	return bucket, hash + "\t", nil
}

// Put replaces what is known of a session.
func (x *Index) Put(session, stamp string, marks event.Marks) error {
	_, isKnown := x.Stamps[session]
	for file, words := range marks {
		bucket, prefix, err := x.open(file)
		if err != nil {
			return err
		}
		if prefix += escaped(session) + "\t"; isKnown {
			x.buckets[bucket] = slices.DeleteFunc(x.buckets[bucket], func(line string) bool { return strings.HasPrefix(line, prefix) })
		}
		x.buckets[bucket] = append(x.buckets[bucket], prefix+strings.Join(slices.Compact(slices.Sorted(slices.Values(words))), " "))
		x.unsaved[bucket] = true
	}
	x.Stamps[session], x.unsaved[listFile] = stamp, true
	return nil
}

// Find returns the sessions that have any of these marks in a file, and how many each has. group says which sessions compete for a mark.
func (x *Index) Find(file string, marks []string, group func(session string) string) (map[string]int, error) {
	bucket, prefix, err := x.open(file)
	if err != nil {
		return nil, err
	}
	wanted := map[string]bool{}
	for _, mark := range marks {
		wanted[mark] = true
	}
	found, authors := map[string]int{}, map[[2]string]int{}
	for _, line := range slices.Backward(x.buckets[bucket]) {
		if entry, isFile := strings.CutPrefix(line, prefix); isFile {
			session, words, _ := strings.Cut(entry, "\t")
			session = unescaped(session)
			for word := range strings.SplitSeq(words, " ") {
				if wanted[word] && authors[[2]string{group(session), word}] < mostAuthors {
					authors[[2]string{group(session), word}]++
					found[session]++
				}
			}
		}
	}
	return found, nil
}

// Save writes what has changed.
func (x *Index) Save() error {
	if !x.unsaved[listFile] {
		return nil
	}
	err := os.MkdirAll(x.dir, 0o700)
	for bucket, lines := range x.buckets {
		if x.unsaved[bucket] {
			text := strings.Join(lines, "\n")
			x.checksums[bucket], err = checksum(text), errors.Join(err, os.WriteFile(filepath.Join(x.dir, bucket), []byte(text), 0o600))
		}
	}
	var list strings.Builder
	for bucket, sum := range x.checksums {
		list.WriteString("/" + bucket + "\t" + sum + "\n")
	}
	for session, stamp := range x.Stamps {
		list.WriteString(escaped(session) + "\t" + escaped(stamp) + "\n")
	}
	text := heading + " " + checksum(list.String()) + "\n" + list.String()
	return errors.Join(err, os.WriteFile(filepath.Join(x.dir, listFile), []byte(text), 0o600))
}
