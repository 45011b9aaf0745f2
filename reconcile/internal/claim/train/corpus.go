package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/model"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/split"
)

// record is a line of a corpus file.
type record struct {
	Repo, Genre, Message string
	// Hash stands for an absent message: the first 16 hex digits of its SHA-256.
	Hash string
	// Span is set when the units are the names in that sentence.
	Span  []int
	Units []labelled
}

// labelled is written as [start, end, labels], in code points.
type labelled struct {
	start, end int
	labels     string
}

func (l *labelled) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &[]any{&l.start, &l.end, &l.labels})
}

// sample is a text, or the names of one sentence.
type sample struct {
	repo    string
	source  string // of an example
	units   []model.Unit
	labels  []string // "?" where there are none
	written bool     // it is not from the corpus, and so no measure of accuracy
	scored  string   // the labels that were on offer
}

// teaches reports whether a unit says anything about a label. The kinds of check are learned only from claims of a check.
func (s sample) teaches(unit int, label rune) bool {
	isMoot := strings.ContainsRune(kindsOfCheck, label) && !strings.Contains(s.labels[unit], "V") ||
		label == 'W' && strings.Contains(s.labels[unit], "w")
	return s.labels[unit] != "?" && strings.ContainsRune(s.scored, label) && !isMoot
}

const kindsOfCheck = "TBLYFA"

// readCorpus joins labels that have only a hash to the records that have their text.
func readCorpus(names []string) (joined []record, err error) {
	var records []record
	for _, name := range names {
		if records, err = appendRecords(records, name); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	texts := map[string]string{}
	for _, r := range records {
		texts[fmt.Sprintf("%.8x", sha256.Sum256([]byte(r.Message)))] = r.Message
	}
	missing := 0
	for _, r := range records {
		if r.Message = cmp.Or(r.Message, texts[r.Hash]); r.Message == "" {
			missing++
		} else if len(r.Units) > 0 {
			r.Genre = cmp.Or(r.Genre, "closing")
			joined = append(joined, r)
		}
	}
	fmt.Printf("%d labelled texts, and %d whose text was not given\n", len(joined), missing)
	if len(joined) == 0 {
		return nil, errors.New("nothing to fit to")
	}
	return joined, nil
}

func appendRecords(records []record, name string) ([]record, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	var reader io.Reader = bytes.NewReader(data)
	if strings.HasSuffix(name, ".gz") {
		if reader, err = gzip.NewReader(reader); err != nil {
			return nil, err
		}
	}
	for decoder := json.NewDecoder(reader); decoder.More(); {
		var r record
		if err := decoder.Decode(&r); err != nil {
			return nil, err
		}
		records = append(records, r)
	}
	return records, nil
}

func (r record) sample() sample {
	s, genre := sample{repo: r.Repo}, r.Genre
	sentences := split.Sentences(r.Message)
	if r.Span == nil {
		s.units, s.scored = model.SentenceUnits(sentences, genre), labelsOf(genre)
	}
	cursor := 0
	for _, sentence := range sentences {
		places := locate(r.Message, sentence, &cursor)
		whole := labelled{start: places[0].start, end: places[len(places)-1].end}
		if r.Span == nil {
			s.labels = append(s.labels, r.labelsAt(whole))
			if s.labels[len(s.labels)-1] != "?" && len(sentence.Tokens) <= 7 && slices.ContainsFunc(sentence.Tokens, isWorks) {
				s.labels[len(s.labels)-1] += "w"
			}
		} else if s.units == nil && len(r.Span) == 2 && overlap(whole, labelled{start: r.Span[0], end: r.Span[1]}) > 0 {
			s.units, s.scored = model.NameUnits(sentence.Tokens), "N"
			for i, t := range sentence.Tokens {
				if t.IsName() {
					s.labels = append(s.labels, r.labelsAt(places[i]))
				}
			}
		}
	}
	return s
}

// isWorks finds the short sentences that may be W, a label which the corpus lacks. They are marked w, for unknown.
func isWorks(t split.Token) bool { return t.Word == "works" || t.Word == "working" }

func labelsOf(genre string) string {
	if genre == "prompt" {
		return "KE"
	}
	return "TBLYFAICDGXWVM"
}

// locate finds a sentence's tokens in the message. It goes word by word, since wrapped lines have been joined.
func locate(message string, s split.Sentence, cursor *int) (places []labelled) {
	opening, _, _ := strings.Cut(s.Text, " ")
	if at := strings.Index(message[*cursor:], s.Text); at >= 0 {
		*cursor += at
	} else if at := strings.Index(message[*cursor:], opening); at >= 0 {
		*cursor += at
	}
	points := utf8.RuneCountInString(message[:*cursor])
	for _, t := range s.Tokens {
		place := labelled{start: points}
		for i, word := range strings.Fields(s.Text[t.Start:t.End]) {
			if at := strings.Index(message[*cursor:], word); at >= 0 && at < 40 {
				if i == 0 {
					place.start += utf8.RuneCountInString(message[*cursor:][:at])
				}
				points += utf8.RuneCountInString(message[*cursor:][:at+len(word)])
				*cursor += at + len(word)
			}
		}
		place.end = points
		places = append(places, place)
	}
	return places
}

func overlap(a, b labelled) int { return min(a.end, b.end) - max(a.start, b.start) }

// labelsAt joins the labels of the units that share most of their text, or most of the place's, with the place.
func (r record) labelsAt(place labelled) string {
	labels, covered := "", false
	for _, unit := range r.Units {
		if shared := overlap(unit, place); shared > 0 && 2*shared > min(unit.end-unit.start, place.end-place.start) {
			labels, covered = labels+unit.labels, true
		}
	}
	if !covered || strings.Contains(labels, "?") {
		return "?"
	}
	return pooled(labels)
}

// pooled adds the labels that follow from others.
func pooled(labels string) string {
	if strings.ContainsAny(labels, kindsOfCheck) {
		labels += "V"
	}
	if strings.ContainsAny(labels, "CD") {
		labels += "M"
	}
	letters := []byte(labels)
	slices.Sort(letters)
	return string(slices.Compact(letters))
}
