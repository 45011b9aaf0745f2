package main

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/model"
)

// divide deals the repositories into folds of about the same size.
func divide(samples []sample, count int) [][]string {
	sizes := map[string]int{}
	for _, s := range samples {
		sizes[s.repo] += len(s.units)
	}
	folds, totals := make([][]string, count), make([]int, count)
	for _, repo := range slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(sizes[b]-sizes[a], cmp.Compare(a, b)) }) {
		smallest := slices.Index(totals, slices.Min(totals))
		folds[smallest] = append(folds[smallest], repo)
		totals[smallest] += sizes[repo]
	}
	return folds
}

// prediction is a logit for a unit that the model was not fitted to.
type prediction struct {
	logit float64
	truth bool
}

type predictions [len(model.Labels)][]prediction

func (p *predictions) add(weights []byte, samples []sample) {
	for _, s := range samples {
		for i, scores := range model.Score(weights, s.units) {
			for l, label := range model.Labels {
				if s.teaches(i, label) {
					p[l] = append(p[l], prediction{float64(scores[l]) / model.One, strings.ContainsRune(s.labels[i], label)})
				}
			}
		}
	}
}

// line corrects a logit by adding slope*logit + shift.
type line struct{ slope, shift float64 }

// calibrate is Platt scaling, by Newton's method. It leaves a label with few cases as it is.
func calibrate(all []prediction) (c line) {
	const prior, fewestCases = 5, 30
	if ranked(all)[len(all)] < fewestCases {
		return c
	}
	for range 40 {
		bySlope, byShift, xx, x, one := prior*c.slope, prior*c.shift, float64(prior), 0.0, float64(prior)
		for _, p := range all {
			chance := sigmoid(p.logit*(1+c.slope) + c.shift)
			miss, curve := chance, chance*(1-chance)
			if p.truth {
				miss--
			}
			bySlope, byShift = bySlope+miss*p.logit, byShift+miss
			xx, x, one = xx+curve*p.logit*p.logit, x+curve*p.logit, one+curve
		}
		slope, shift := (one*bySlope-x*byShift)/(xx*one-x*x), (xx*byShift-x*bySlope)/(xx*one-x*x)
		damping := max(2, 20*math.Abs(slope))
		c.slope, c.shift = c.slope-slope/damping, c.shift-shift/damping
	}
	return c
}

// ranked sorts the predictions from the surest down, and counts the true ones among the first 0, 1, 2...
func ranked(all []prediction) (right []float64) {
	slices.SortStableFunc(all, func(a, b prediction) int { return cmp.Compare(b.logit, a.logit) })
	right = make([]float64, len(all)+1)
	for i, each := range all {
		if right[i+1] = right[i]; each.truth {
			right[i+1]++
		}
	}
	return right
}

// summary gives each label's average precision.
func (p *predictions) summary() (text string) {
	for l, all := range p {
		right, area := ranked(all), 0.0
		for i := range all {
			area += (right[i+1] - right[i]) * right[i+1] / float64(i+1)
		}
		if area > 0 {
			text += fmt.Sprintf(" %c %.3f", model.Labels[l], area/right[len(all)])
		}
	}
	return text
}

// print gives each label's precision and recall at some scores.
func (p *predictions) print() {
	for l, all := range p {
		right := ranked(all)
		cases := right[len(all)]
		if cases == 0 {
			continue
		}
		fmt.Printf("%c %6.0f cases; precision/recall at", model.Labels[l], cases)
		for _, score := range []float64{0.3, 0.5, 0.7, 0.9, 0.97} {
			above := max(1, slices.IndexFunc(all, func(p prediction) bool { return p.logit < math.Log(score/(1-score)) }))
			fmt.Printf("  %.2f: %.3f/%.3f", score, right[above]/float64(above), right[above]/cases)
		}
		fmt.Println()
	}
}
