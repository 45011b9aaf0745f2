package scan

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/secret"
)

// A scan copies no file. It keeps a fingerprint of each line, which is enough to tell the new lines from the old.

const (
	fingerprintSize = 4
	// mostLines is far above a source file's, and keeps data sets out.
	mostLines = 50_000
	// unknownLine stands for a line of which only the fingerprint is left.
	unknownLine = "\x01unknown\x01"
)

// fingerprint masks the line first, since a checksum would give a short secret away.
func fingerprint(line string) uint32 {
	return crc32.ChecksumIEEE([]byte(new(secret.Masker).Text(strings.TrimPrefix(strings.TrimRight(line, "\r\n"), "\ufeff"))))
}

func (s Scanner) fingerprintsDir() string { return filepath.Join(s.Dir, "fingerprints") }

// keepFingerprints stores them under the content's hash, once for all sessions, and returns their number.
func (s Scanner) keepFingerprints(path, hash string, content []byte) (int, error) {
	if secret.File(path) || bytes.IndexByte(content, 0) >= 0 || bytes.Count(content, []byte{'\n'}) > mostLines {
		return 0, nil
	}
	var prints []byte
	for line := range strings.Lines(string(content)) {
		prints = binary.BigEndian.AppendUint32(prints, fingerprint(line))
	}
	return len(prints) / fingerprintSize, os.WriteFile(filepath.Join(s.fingerprintsDir(), hash), prints, 0o600)
}

// rebuild puts a file's earlier content together from the texts that may still hold its lines.
// It reports false if there are no fingerprints to go by.
func (s Scanner) rebuild(file entry, texts ...[]byte) ([]byte, bool) {
	prints, err := os.ReadFile(filepath.Join(s.fingerprintsDir(), file.Hash))
	if err != nil || len(prints) != file.Lines*fingerprintSize {
		return nil, false
	}
	known := map[uint32]string{}
	for _, text := range slices.Backward(texts) { // the first text wins, since a later one may hold the line masked
		for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
			known[fingerprint(line)] = strings.TrimRight(line, "\r\n")
		}
	}
	var content []byte
	for each := range slices.Chunk(prints, fingerprintSize) {
		line, found := known[binary.BigEndian.Uint32(each)]
		if !found {
			line = unknownLine
		}
		content = append(append(content, line...), '\n')
	}
	return content, true
}

// withoutUnknown leaves out the removed lines that could not be rebuilt. The change is then opaque, though it keeps its other lines.
func withoutUnknown(change diff.File) diff.File {
	for i := range change.Hunks {
		hunk := &change.Hunks[i]
		known := slices.DeleteFunc(hunk.Lines, func(line string) bool { return line[1:] == unknownLine })
		change.Opaque = change.Opaque || len(known) < len(hunk.Lines)
		hunk.Lines, hunk.Scope = known, strings.TrimSpace(strings.ReplaceAll(hunk.Scope, unknownLine, ""))
	}
	change.Hunks = slices.DeleteFunc(change.Hunks, func(hunk diff.Hunk) bool {
		return !slices.ContainsFunc(hunk.Lines, func(line string) bool { return line[0] != ' ' })
	})
	return change
}
