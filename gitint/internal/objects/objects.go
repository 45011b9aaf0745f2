// Package objects reads git's blobs by id, without starting git.
//
// It uses go-git's readers of the file formats. go-git's storage package would slow the start of every hook.
package objects

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

// indexPerProcess is how many bytes of pack index can be loaded in the time that it takes to start git.
const indexPerProcess = 256 << 10

var errAskGit = errors.New("the object must be read by git")

// Store is a repository's objects.
type Store struct {
	dirs  []string
	packs []*pack
	cache cache.Object
	// leftToGit is how many more packed objects are refused. To load a large index pays off only if many are read.
	leftToGit int64
}

type pack struct {
	dir, name string
	index     *idxfile.MemoryIndex
}

// Open lists the packs in an objects folder, and in those that it borrows from.
func Open(dir string) *Store {
	s := &Store{dirs: []string{dir}, cache: cache.NewObjectLRU(16 * cache.MiByte)}
	alternates, _ := os.ReadFile(filepath.Join(dir, "info", "alternates"))
	for line := range strings.Lines(string(alternates)) {
		if filepath.IsAbs(line) {
			s.dirs = append(s.dirs, strings.TrimSpace(line))
		}
	}
	for _, dir := range s.dirs {
		files, _ := os.ReadDir(filepath.Join(dir, "pack"))
		for _, file := range files {
			name, isIndex := strings.CutSuffix(file.Name(), ".idx")
			if info, err := file.Info(); isIndex && err == nil {
				s.packs = append(s.packs, &pack{dir: filepath.Join(dir, "pack"), name: name})
				s.leftToGit += info.Size() / indexPerProcess
			}
		}
	}
	return s
}

// Read returns up to limit bytes of a blob. After any error, git itself may still be able to read it.
func (s *Store) Read(id string, limit int64) ([]byte, error) {
	if !plumbing.IsHash(id) {
		return nil, errAskGit
	}
	for _, dir := range s.dirs {
		if content, err := readLoose(filepath.Join(dir, id[:2], id[2:]), limit); err == nil {
			return content, nil
		}
	}
	if s.leftToGit--; s.leftToGit >= 0 {
		return nil, errAskGit
	}
	for _, p := range s.packs {
		if content, err := p.read(plumbing.NewHash(id), s.cache, limit); err == nil {
			return content, nil
		}
	}
	return nil, errAskGit
}

func readLoose(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	object, err := objfile.NewReader(file)
	if err != nil {
		return nil, err
	}
	defer object.Close()
	if kind, _, err := object.Header(); err != nil || kind != plumbing.BlobObject {
		return nil, errAskGit
	}
	return io.ReadAll(io.LimitReader(object, limit))
}

func (p *pack) read(id plumbing.Hash, recent cache.Object, limit int64) ([]byte, error) {
	if p.index == nil {
		p.index = readIndex(filepath.Join(p.dir, p.name+".idx"))
	}
	if _, err := p.index.FindOffset(id); err != nil {
		return nil, err
	}
	folder := osfs.New(p.dir)
	file, err := folder.Open(p.name + ".pack")
	if err != nil {
		return nil, err
	}
	defer file.Close()
	object, err := packfile.NewPackfileWithCache(p.index, folder, file, recent, limit).Get(id)
	if err != nil || object.Type() != plumbing.BlobObject {
		return nil, errAskGit
	}
	content, err := object.Reader()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(io.LimitReader(content, limit))
}

// readIndex returns an empty index for one that cannot be read.
func readIndex(path string) *idxfile.MemoryIndex {
	index := idxfile.NewMemoryIndex()
	file, err := os.Open(path)
	if err != nil {
		return index
	}
	defer file.Close()
	if idxfile.NewDecoder(file).Decode(index) != nil {
		return idxfile.NewMemoryIndex()
	}
	return index
}
