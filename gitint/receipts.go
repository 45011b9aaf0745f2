package gitint

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Each receipt has a ref of its own that never moves, so that clones cannot overwrite one another.
const (
	receiptRefs = "refs/orunmila/r/"
	receiptFile = "receipt.json"
	// keptOfReceipt is more than any valid receipt holds, so that one which is cut is still seen to be too large.
	keptOfReceipt = 128 << 10
	// refspecsPerCall keeps a command line short enough for Windows.
	refspecsPerCall = 200
)

// SaveReceipt keeps a receipt under its id. The same content always gives the same commit.
func (r *Repo) SaveReceipt(id string, content []byte) error {
	const signature = "orunmila <orunmila@invalid> 0 +0000"
	blob, err := r.piped(string(content), "hash-object", "-w", "--stdin")
	if err != nil {
		return err
	}
	tree, err := r.piped(fmt.Sprintf("100644 blob %s\t%s\n", strings.TrimSpace(blob), receiptFile), "mktree")
	if err != nil {
		return err
	}
	text := fmt.Sprintf("tree %s\nauthor %s\ncommitter %[2]s\n\norunmila receipt %s\n", strings.TrimSpace(tree), signature, id)
	commit, err := r.piped(text, "hash-object", "-t", "commit", "-w", "--stdin")
	if err == nil {
		_, err = r.git("update-ref", receiptRefs+id, strings.TrimSpace(commit))
	}
	return err
}

// Receipts returns, by id, those of the receipts that this clone has.
func (r *Repo) Receipts(ids []string) (map[string][]byte, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	var names strings.Builder
	for _, id := range ids {
		fmt.Fprintf(&names, "%s%s:%s %[2]s\n", receiptRefs, id, receiptFile)
	}
	out, err := r.piped(names.String(), "cat-file", "--batch-check=%(objecttype) %(objectname) %(rest)")
	if err != nil {
		return nil, err
	}
	receipts := map[string][]byte{}
	for line := range strings.Lines(out) {
		if f := strings.Fields(line); len(f) == 3 && f[0] == "blob" {
			content, err := r.Blob(f[1])
			if err != nil {
				return nil, err
			}
			receipts[f[2]] = slices.Clone(content[:min(len(content), keptOfReceipt)])
		}
	}
	return receipts, nil
}

// PushReceipts publishes those of the receipts that this clone has.
func (r *Repo) PushReceipts(ctx context.Context, remote string, ids []string) error {
	// Without --no-verify the pre-push hook would call itself.
	return r.transferReceipts(ctx, ids, "push", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no", "--", remote)
}

// FetchReceipts brings in those of the receipts that the remote has.
func (r *Repo) FetchReceipts(ctx context.Context, remote string, ids []string) error {
	return r.transferReceipts(ctx, ids, slices.Concat(quietFetch, []string{"--", remote})...)
}

func (r *Repo) transferReceipts(ctx context.Context, ids []string, command ...string) error {
	for some := range slices.Chunk(ids, refspecsPerCall) {
		args := slices.Clone(command)
		for _, id := range some {
			// One exact name that is missing fails the whole transfer. A pattern does not.
			args = append(args, receiptRefs+id+"*:"+receiptRefs+id+"*")
		}
		if err := r.remote(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}

// OutgoingMessages returns the messages of the commits that pushing these tips would add to a remote.
func (r *Repo) OutgoingMessages(remote string, tips []string) ([]string, error) {
	const mostCommits = "--max-count=1000"
	out, err := r.piped(strings.Join(tips, "\n")+"\n", "log", "-z", "--no-show-signature", "--format=%B", mostCommits,
		"--stdin", "--not", "--remotes="+remote, "--")
	return strings.Split(out, "\x00"), err
}

// TransferDeadline bounds the pushing or fetching of receipts, which nothing depends on.
const TransferDeadline = 30 * time.Second
