package main

import (
	"cmp"
	"encoding/binary"
	"maps"
	"math"
	"slices"

	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/model"
)

// vocabulary is the features that a table holds, the most widely used first.
type vocabulary struct {
	keys  []uint32
	index map[uint32]int
}

// newVocabulary keeps the features that most repositories share. What one alone uses says nothing about the next.
func newVocabulary(samples []sample, table model.Table, featuresOf func(model.Unit) []uint32) vocabulary {
	type use struct {
		feature uint32
		repo    string
	}
	uses, spread, count, units := map[use]int{}, map[uint32]int{}, map[uint32]int{}, 0
	for _, s := range samples {
		for _, unit := range s.units {
			units++
			for _, feature := range featuresOf(unit) {
				count[feature]++
				// A repository's first use counts 2, and its second 1.
				spread[feature] += max(0, 2-uses[use{feature, s.repo}])
				uses[use{feature, s.repo}]++
			}
		}
	}
	maps.DeleteFunc(spread, func(_ uint32, spread int) bool { return spread < 4 })
	keys := slices.SortedFunc(maps.Keys(spread), func(a, b uint32) int {
		return cmp.Or(spread[b]-spread[a], count[b]-count[a], cmp.Compare(a, b))
	})
	v := vocabulary{keys[:min(len(keys), table.Slots*7/10)], map[uint32]int{}}
	for i, key := range v.keys {
		if v.index[key] = i; count[key] > units/500 {
			v.keys[i] |= 1
		}
	}
	return v
}

// quantise writes the network as a weights file, with each label's logit corrected by its calibration.
func (n *network) quantise(calibration [len(model.Labels)]line) []byte {
	w := make([]byte, 0, model.Size)
	put := func(weights []float32, correct line) {
		for j, weight := range weights {
			value := float64(weight) * (1 + correct.slope)
			if j == len(weights)-1 {
				value += correct.shift
			}
			w = binary.LittleEndian.AppendUint16(w, uint16(rounded(value*model.One, math.MaxInt16)))
		}
	}
	for _, hidden := range n.hidden {
		put(hidden.weights, line{})
	}
	for l, output := range n.output {
		put(output.weights, calibration[l])
	}
	w = w[:model.Size]
	store := func(table model.Table, key uint32) []byte {
		at, _ := model.Find(w, table, key&^1)
		binary.LittleEndian.PutUint32(w[at-4:], key)
		return w[at:]
	}
	for i, key := range n.rowKeys.keys {
		numbers := store(model.Rows, key)
		for j, weight := range n.rows[i].weights {
			numbers[j] = byte(rounded(float64(weight)*model.RowOne, math.MaxInt8))
		}
	}
	for i, key := range n.voteKeys.keys {
		numbers := store(model.Votes, key)
		for l, vote := range n.votes[i] {
			numbers[l] = byte(rounded(float64(vote)*(1+calibration[l].slope)*model.VoteOne, math.MaxInt8))
		}
	}
	return w
}

func rounded(value, limit float64) int { return int(math.Round(min(max(value, -limit), limit))) }
