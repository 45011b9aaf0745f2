package claudecode

import "hash/maphash"

// idSet remembers ids by 128 bits of hash. A set of the ids themselves costs a sixth of the time to read a long transcript.
type idSet struct {
	seeds  [2]maphash.Seed
	hashes map[[2]uint64]struct{}
}

func newIDSet() idSet {
	return idSet{[2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}, map[[2]uint64]struct{}{}}
}

// add reports whether the id is new.
func (s idSet) add(id string) bool {
	before := len(s.hashes)
	s.hashes[[2]uint64{maphash.String(s.seeds[0], id), maphash.String(s.seeds[1], id)}] = struct{}{}
	return len(s.hashes) > before
}
