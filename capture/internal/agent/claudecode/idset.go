package claudecode

import "hash/maphash"

// idSet remembers ids by their hash, which is far smaller. Among a million ids, two share one about once in 40 million readings.
type idSet struct {
	seed   maphash.Seed
	hashes map[uint64]struct{}
}

func newIDSet() idSet { return idSet{maphash.MakeSeed(), map[uint64]struct{}{}} }

// add reports whether the id is new.
func (s idSet) add(id string) bool {
	before := len(s.hashes)
	s.hashes[maphash.String(s.seed, id)] = struct{}{}
	return len(s.hashes) > before
}
