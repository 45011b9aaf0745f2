// Package model scores sentences and names. It uses integers only, so every machine gets the same scores.
//
// A label's logit is the sum of two parts. Each feature votes for it, as in logistic regression. And a small network reads
// the sentence in its context: a convolution over the tokens gives each sentence a vector, and one hidden layer reads that
// vector beside those of the sentences around it.
package model

import "strings"

// Labels are the letters that the model scores. examples.txt explains most of them.
// V is any of TBLYFA, M is either of C and D, and N marks a name that was itself changed.
const Labels = "TBLYFAICDGXWKEVMN"

// The sizes of the network.
const (
	Width  = 32 // of a sentence's vector
	Views  = 7  // vectors that the hidden layer reads
	Inputs = Views * Width
	Hidden = 32
)

// The weights are the hidden layer and the output layer as 16-bit numbers, each neuron with its bias last, and then two tables.
const (
	outputAt  = 2 * Hidden * (Inputs + 1)
	rowsAt    = outputAt + 2*len(Labels)*(Hidden+1)
	rowSlots  = 16381
	votesAt   = rowsAt + rowSlots*(4+Width)
	voteSlots = 52009
	Size      = votesAt + voteSlots*(4+len(Labels))
)

// The number that stands for 1.0: in a row, in a vote, and everywhere else.
const (
	RowOne  = 128
	VoteOne = 32
	One     = 1024
)

// Table is a hash table with linear probing. A slot is a feature's 32-bit hash, or zero, and then its 8-bit numbers.
// The hash's lowest bit marks a common feature, which examples may not move.
type Table struct{ at, Slots, width int }

// The tables.
var (
	Rows  = Table{rowsAt, rowSlots, Width}
	Votes = Table{votesAt, voteSlots, len(Labels)}
)

// Weights is a weights file, used in place.
type Weights interface{ string | []byte }

// Find returns the offset of a feature's numbers, or of those of the empty slot where it belongs. The hash comes just before.
func Find[W Weights](w W, t Table, feature uint32) (at int, found bool) {
	for slot := int(uint64(feature) * uint64(t.Slots) >> 32); ; slot++ {
		if slot == t.Slots {
			slot = 0
		}
		at = t.at + slot*(4+t.width)
		if key := uint32(w[at]) | uint32(w[at+1])<<8 | uint32(w[at+2])<<16 | uint32(w[at+3])<<24; key == 0 || key&^1 == feature {
			return at + 4, key != 0
		}
	}
}

// sum adds the features' numbers to a total.
func sum[W Weights](w W, t Table, features []uint32, total []int64) {
	for _, feature := range features {
		if at, found := Find(w, t, feature); found {
			numbers := w[at : at+len(total)]
			for j := range total {
				total[j] += int64(int8(numbers[j]))
			}
		}
	}
}

// Context lists the sentences whose mean makes each view: the sentence, the two beside it, the one above it, those above that,
// those near it under the same one, and the opening of the text.
func Context(units []Unit, i int, views *[Views][]int) {
	const reach = 6
	for v := range views {
		views[v] = views[v][:0]
	}
	views[0] = append(views[0], i)
	if i > 0 {
		views[1] = append(views[1], i-1)
	}
	if i+1 < len(units) {
		views[2] = append(views[2], i+1)
	}
	for above, v := units[i].Above, 3; above >= 0 && len(views[4]) < reach; above, v = units[above].Above, 4 {
		views[v] = append(views[v], above)
	}
	for near := max(0, i-reach); near < min(len(units), i+reach+1); near++ {
		if near != i && units[near].Above == units[i].Above {
			views[5] = append(views[5], near)
		}
	}
	for first := range min(len(units), 3) {
		views[6] = append(views[6], first)
	}
}

// Scores holds a logit for each label.
type Scores [len(Labels)]int64

// Score scores the sentences of one text, or the names of one sentence. Names have only votes.
func Score[W Weights](w W, units []Unit) []Scores {
	scores := make([]Scores, len(units))
	if len(units) > 0 && units[0].Windows != nil {
		runNetwork(w, units, scores)
	}
	for i, unit := range units {
		var votes Scores
		sum(w, Votes, unit.Voters, votes[:])
		for l, vote := range votes {
			scores[i][l] += vote * (One / VoteOne)
		}
	}
	return scores
}

func runNetwork[W Weights](w W, units []Unit, scores []Scores) {
	vectors := make([][Width]int64, len(units))
	for i, unit := range units {
		vector := &vectors[i]
		for at := range unit.Windows {
			var window [Width]int64
			sum(w, Rows, unit.Windows[at][:], window[:])
			for j, value := range window {
				vector[j] = max(vector[j], value)
			}
		}
		sum(w, Rows, unit.Form, vector[:])
		for j := range vector {
			vector[j] = max(0, vector[j]) * (One / RowOne)
		}
	}
	var views [Views][]int
	for i := range units {
		var input [Inputs]int64
		var hidden [Hidden]int64
		Context(units, i, &views)
		for v, members := range views {
			view := input[v*Width:][:Width]
			for _, member := range members {
				for j, value := range &vectors[member] {
					view[j] += value
				}
			}
			for j := 0; j < Width && len(members) > 1; j++ {
				view[j] /= int64(len(members))
			}
		}
		layer(w[:outputAt], input[:], hidden[:])
		for k := range hidden {
			hidden[k] = max(0, hidden[k])
		}
		layer(w[outputAt:rowsAt], hidden[:], scores[i][:])
	}
}

func layer[W Weights](w W, input, output []int64) {
	weight := func(at int) int64 { return int64(int16(uint16(w[at]) | uint16(w[at+1])<<8)) }
	stride := 2 * (len(input) + 1)
	for j, value := range input {
		if value != 0 {
			for k := range output {
				output[k] += value * weight(k*stride+2*j)
			}
		}
	}
	for k := range output {
		output[k] = output[k]/One + weight((k+1)*stride-2)
	}
}

// Of returns the chance that a label applies, to three places.
func (s *Scores) Of(label byte) float64 {
	// math.Exp differs between architectures. Repeated squaring does not, and the conversion forbids a fused operation.
	const steps = 12
	odds := 1 - float64(min(max(s[strings.IndexByte(Labels, label)], -16*One), 16*One))/(One<<steps)
	for range steps {
		odds = float64(odds * odds)
	}
	return float64(int(1000/(1+odds)+0.5)) / 1000
}
