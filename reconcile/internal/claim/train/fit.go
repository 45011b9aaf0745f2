package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/model"
)

// The settings were chosen by cross-validation.
const (
	epochs = 7

	// AdaGrad's learning rates, and the sum of squares that it starts from.
	rowRate, layerRate, voteRate = 0.04, 0.025, 0.055
	firstSquares                 = 0.1

	// The shares that are dropped at random.
	dropVoter, dropRow, dropView, dropHidden = 0.3, 0.2, 0.3, 0.2

	// ownShare is how much the network is also held to its own error, so that it does not lean on votes that fit too well.
	ownShare = 0.5
)

// neuron holds weights, and the sum of its squared gradients for AdaGrad.
type neuron struct {
	weights, gradient []float32
	squares           float32
	pending           bool // it has a gradient to apply
}

func neurons(count, size int, spread float64, random *rand.Rand) []neuron {
	all := make([]neuron, count)
	for i := range all {
		all[i] = neuron{weights: make([]float32, size), gradient: make([]float32, size), squares: firstSquares}
		for j := range size {
			all[i].weights[j] = float32(random.NormFloat64() * spread)
		}
	}
	return all
}

func (n *neuron) step(rate float32) {
	n.squares += dot(n.gradient, n.gradient) / float32(len(n.gradient))
	addScaled(n.weights, n.gradient, -rate/float32(math.Sqrt(float64(n.squares))))
	clear(n.gradient)
	n.pending = false
}

func dot(a, b []float32) (sum float32) {
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		sum += (a[0]*b[0] + a[1]*b[1]) + (a[2]*b[2] + a[3]*b[3])
	}
	for i, value := range a {
		sum += value * b[i]
	}
	return sum
}

func addScaled(to, from []float32, scale float32) {
	for ; len(from) >= 8 && len(to) >= 8; to, from = to[8:], from[8:] { // unrolled, since fitting spends most of its time here
		to[0], to[1], to[2], to[3] = to[0]+from[0]*scale, to[1]+from[1]*scale, to[2]+from[2]*scale, to[3]+from[3]*scale
		to[4], to[5], to[6], to[7] = to[4]+from[4]*scale, to[5]+from[5]*scale, to[6]+from[6]*scale, to[7]+from[7]*scale
	}
	for i, value := range from {
		to[i] += value * scale
	}
}

type perLabel = [len(model.Labels)]float32

// network is the model in floating point.
type network struct {
	rowKeys, voteKeys    vocabulary
	rows, hidden, output []neuron
	votes, voteSquares   []perLabel
	random               *rand.Rand
	pace                 float32 // scales the learning rates down towards the end
}

func fit(samples []sample) *network {
	n := &network{random: rand.New(rand.NewPCG(1, 2))}
	n.voteKeys = newVocabulary(samples, model.Votes, func(u model.Unit) []uint32 { return u.Voters })
	n.rowKeys = newVocabulary(samples, model.Rows, func(u model.Unit) []uint32 {
		all := slices.Clone(u.Form)
		for _, window := range u.Windows {
			all = append(all, window[:]...)
		}
		return all
	})
	n.votes, n.voteSquares = make([]perLabel, len(n.voteKeys.keys)), make([]perLabel, len(n.voteKeys.keys))
	n.rows = neurons(len(n.rowKeys.keys), model.Width, 0.03, n.random)
	n.hidden = neurons(model.Hidden, model.Inputs+1, 0.1, n.random)
	n.output = neurons(len(model.Labels), model.Hidden+1, 0.15, n.random)
	for _, output := range n.output {
		output.weights[model.Hidden] = -3
	}
	for epoch := range epochs {
		for done, i := range n.random.Perm(len(samples)) {
			n.pace = min(1, 1.5*(1-float32(epoch*len(samples)+done)/float32(epochs*len(samples))))
			n.learn(samples[i])
		}
	}
	return n
}

// keep looks features up, and drops some at random.
func (n *network) keep(features []uint32, v vocabulary, drop float32) []int {
	kept := make([]int, 0, len(features))
	for _, feature := range features {
		if n.random.Float32() >= drop {
			if i, known := v.index[feature]; known {
				kept = append(kept, i)
			}
		}
	}
	return kept
}

// encoding is a sentence's vector, with the rows that made each of its numbers.
type encoding struct {
	vector, gradient [model.Width]float32
	winners          [model.Width][]int
	form             []int
}

func (n *network) encode(unit model.Unit) (e encoding) {
	for _, window := range unit.Windows {
		var total [model.Width]float32
		rows := n.keep(window[:], n.rowKeys, dropRow)
		for _, row := range rows {
			addScaled(total[:], n.rows[row].weights, 1/(1-dropRow))
		}
		for j, value := range total {
			if value > e.vector[j] {
				e.vector[j], e.winners[j] = value, rows
			}
		}
	}
	e.form = n.keep(unit.Form, n.rowKeys, dropRow)
	for _, row := range e.form {
		addScaled(e.vector[:], n.rows[row].weights, 1/(1-dropRow))
	}
	for j, value := range e.vector {
		e.vector[j] = max(0, value)
	}
	return e
}

// learn takes one step on a sample.
func (n *network) learn(s sample) {
	encodings := make([]encoding, len(s.units))
	for i, unit := range s.units {
		encodings[i] = n.encode(unit)
	}
	var views [model.Views][]int
	for i, unit := range s.units {
		if s.labels[i] == "?" {
			continue
		}
		if unit.Windows == nil {
			n.learnVotes(s, i, perLabel{})
			continue
		}
		model.Context(s.units, i, &views)
		input := [model.Inputs + 1]float32{model.Inputs: 1}
		for v := range views {
			if v > 0 && n.random.Float32() < dropView {
				views[v] = views[v][:0]
			}
			for _, member := range views[v] {
				addScaled(input[v*model.Width:], encodings[member].vector[:], 1/float32(len(views[v])))
			}
		}
		back := n.learnLayers(s, i, input[:])
		for v, members := range views {
			for _, member := range members {
				addScaled(encodings[member].gradient[:], back[v*model.Width:][:model.Width], 1/float32(len(members)))
			}
		}
	}
	n.learnRows(encodings)
	for _, layer := range [][]neuron{n.hidden, n.output} {
		for k := range layer {
			layer[k].step(layerRate * n.pace)
		}
	}
}

// learnVotes adds the votes to the network's logits, corrects them, and returns each label's error.
func (n *network) learnVotes(s sample, unit int, logits perLabel) (misses perLabel) {
	voters := n.keep(s.units[unit].Voters, n.voteKeys, dropVoter)
	alone := logits
	for _, voter := range voters {
		addScaled(logits[:], n.votes[voter][:], 1/(1-dropVoter))
	}
	for l, label := range model.Labels {
		if !s.teaches(unit, label) {
			continue
		}
		miss := float32(sigmoid(float64(logits[l])))
		own := float32(sigmoid(float64(alone[l])))
		if strings.ContainsRune(s.labels[unit], label) {
			miss--
			own--
		}
		if misses[l] = miss + ownShare*own; miss*miss < 1e-5 {
			continue
		}
		for _, voter := range voters {
			n.voteSquares[voter][l] += miss * miss
			n.votes[voter][l] -= miss * voteRate * n.pace / float32(math.Sqrt(float64(firstSquares+n.voteSquares[voter][l])))
		}
	}
	return misses
}

// learnLayers adds one sentence's gradients to the layers, and returns that of its input.
func (n *network) learnLayers(s sample, unit int, input []float32) (back [model.Inputs + 1]float32) {
	hidden := [model.Hidden + 1]float32{model.Hidden: 1}
	for k := range n.hidden {
		if n.random.Float32() >= dropHidden {
			hidden[k] = max(0, dot(n.hidden[k].weights, input)) / (1 - dropHidden)
		}
	}
	var logits perLabel
	for l := range logits {
		logits[l] = dot(n.output[l].weights, hidden[:])
	}
	var blame [model.Hidden + 1]float32
	for l, miss := range n.learnVotes(s, unit, logits) {
		addScaled(n.output[l].gradient, hidden[:], miss)
		addScaled(blame[:], n.output[l].weights, miss)
	}
	for k := range n.hidden {
		if hidden[k] > 0 {
			addScaled(n.hidden[k].gradient, input, blame[k])
			addScaled(back[:], n.hidden[k].weights, blame[k])
		}
	}
	return back
}

func (n *network) learnRows(encodings []encoding) {
	var moved []int
	for i := range encodings {
		e := &encodings[i]
		for j, value := range e.vector {
			if value == 0 {
				continue
			}
			for _, rows := range [...][]int{e.winners[j], e.form} {
				for _, row := range rows {
					if n.rows[row].gradient[j] += e.gradient[j]; !n.rows[row].pending {
						n.rows[row].pending, moved = true, append(moved, row)
					}
				}
			}
		}
	}
	for _, row := range moved {
		n.rows[row].step(rowRate * n.pace)
	}
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
