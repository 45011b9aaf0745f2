package gitint

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/orunmila-dev/orunmila/gitint/internal/objects"
	"github.com/orunmila-dev/orunmila/internal/diff"
)

// Blob returns up to MaxContent+1 bytes of an object. An empty or all-zero id is empty content.
func (r *Repo) Blob(id string) ([]byte, error) {
	if strings.Trim(id, "0") == "" {
		return nil, nil
	}
	if r.objects == nil {
		r.objects = objects.Open(filepath.Join(r.CommonDir, "objects"))
	}
	if content, err := r.objects.Read(id, diff.MaxContent+1); err == nil {
		return content, nil
	}
	// go-git cannot read SHA-256 repositories or the missing objects of a partial clone.
	cmd := r.command(context.Background(), "cat-file", "blob", id)
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	content, _ := readCapped(out)
	_ = out.Close()
	if err := cmd.Wait(); err != nil && len(content) <= diff.MaxContent {
		return nil, fmt.Errorf("git cannot read object %s: %w", id, err)
	}
	return content, nil
}

// FileAt returns a file as it is in a revision, or an error that wraps fs.ErrNotExist.
func (r *Repo) FileAt(revision, path string) ([]byte, error) {
	id := r.revision(revision + ":" + path)
	if id == "" {
		return nil, fmt.Errorf("%s:%s: %w", revision, path, fs.ErrNotExist)
	}
	return r.Blob(id)
}

// BlobsAt returns the id of each file in a commit, or nil if git cannot list them.
func (r *Repo) BlobsAt(ctx context.Context, commit string) map[string]string {
	listing, err := r.run(ctx, nil, "ls-tree", "-r", "-z", "--full-tree", commit)
	if err != nil {
		return nil
	}
	ids := map[string]string{}
	for line := range strings.SplitSeq(listing, "\x00") {
		about, path, _ := strings.Cut(line, "\t")
		if _, id, isBlob := strings.Cut(about, " blob "); isBlob {
			ids[path] = id
		}
	}
	return ids
}

// WorkFile returns up to MaxContent+1 bytes of a work-tree file, as git sees it. A symbolic link
// gives its target's name. Pipes, devices, folders and what lies behind a link do not exist.
func (r *Repo) WorkFile(path string) ([]byte, error) {
	full := filepath.Join(r.Root, filepath.FromSlash(path))
	absent := &fs.PathError{Op: "open", Path: full, Err: fs.ErrNotExist}
	for dir := filepath.Dir(full); len(dir) > len(r.Root); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
			return nil, absent
		}
	}
	info, err := os.Lstat(full)
	switch {
	case err != nil:
		return nil, err
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(full)
		return []byte(target), err
	case !info.Mode().IsRegular():
		return nil, absent
	}
	file, err := os.Open(full)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readCapped(file)
}

func readCapped(r io.Reader) ([]byte, error) { return io.ReadAll(io.LimitReader(r, diff.MaxContent+1)) }
