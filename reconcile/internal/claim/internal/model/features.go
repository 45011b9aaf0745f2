package model

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/split"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// Genres names the kinds of text, in the order of claim.Genre.
var Genres = [...]string{"closing", "remark", "description", "prompt"}

// Unit is the hashed features of a sentence or a name.
type Unit struct {
	Voters  []uint32
	Form    []uint32 // what the network knows of the sentence as a whole
	Windows []Window // and of each token
	Above   int      // the unit that governs it, or -1
}

// Window is the features of a token among its neighbours.
type Window [10]uint32

// hash is FNV-1a. The lowest bit is left for the tables' own use, and no hash is zero.
func hash(parts ...string) uint32 {
	h := uint32(2166136261)
	for _, part := range parts {
		for i := range len(part) {
			h = (h ^ uint32(part[i])) * 16777619
		}
		h = (h ^ 0xff) * 16777619
	}
	return max(2, (h^h>>15)*0x2c1b3c6d&^1)
}

type features []uint32

func (f *features) add(parts ...string) { *f = append(*f, hash(parts...)) }

// stress adds a telling feature several times, so that it learns faster than the hundred others of its sentence.
func (f *features) stress(parts ...string) {
	for n, h := uint32(0), hash(parts...); n < 4; n++ {
		*f = append(*f, max(2, h+n*0x9e3779b8))
	}
}

func (f features) distinct() []uint32 {
	slices.Sort(f)
	return slices.Compact(f)
}

// magnitude is a number's length in bits, as a feature.
func magnitude(n int) string { return string(rune('0' + bits.Len(uint(n)))) }

// describe gives a token's word, with names and numbers reduced to their shape, and its wider class.
func describe(t split.Token) (word, class string) {
	switch {
	case t.IsCommitID():
		word = "<commit>"
	case t.Code && t.IsCommand():
		return "<command>" + t.Check, "<command>"
	case t.Path != "":
		word = "<path>"
	case strings.Contains(t.Text, "://"):
		word = "<url>"
	case t.IsNumeric() && t.Word != "0":
		return "<number>" + strings.Trim(t.Word, "0123456789.,~"), "<number>"
	case t.Check != "" && (t.Symbol || t.IsCommand()):
		return "<tool>" + t.Check, "<check>"
	case t.Symbol:
		word = "<symbol>"
	case t.Word == "":
		word = "<quotation>"
	case t.Word[0] == '#':
		word = "<ticket>"
	default:
		return t.Word, wordClass(t)
	}
	return word, word
}

func wordClass(t split.Token) string {
	_, isDone := split.DoneAction(t.Word)
	_, isAction := split.ActionNoun(t.Word)
	switch {
	case t.Check != "":
		return "<check>"
	case isDone:
		return "<done>"
	case isAction:
		return "<action>"
	case t.Class != "" && t.Class != split.Break:
		return string(t.Class)
	case t.Tense != "":
		return string(t.Tense)
	case len(t.Word) <= 3 || t.Class == split.Break || terms.IsFunctionWord(t.Word):
		return t.Word
	}
	for _, suffix := range [...]string{"ed", "ing", "ly", "s"} {
		if strings.HasSuffix(t.Word, suffix) {
			return suffix
		}
	}
	return "-"
}

// margin is how many empty places describeAll puts on each side.
const margin = 3

// describeAll also gives each token's mood: whether a negation or a modal comes before it in its clause.
func describeAll(tokens []split.Token) (words, classes, moods []string) {
	size := len(tokens) + 2*margin
	all := make([]string, 3*size)
	words, classes, moods = all[:size], all[size:2*size], all[2*size:]
	for i, t := range tokens {
		at := margin + i
		words[at], classes[at] = describe(t)
		if t.Class == split.Negation || t.Class == split.Modal {
			moods[at+1] = string(t.Class)
		} else if t.Class != split.Break {
			moods[at+1] = moods[at]
		}
	}
	return words, classes, moods
}

// SentenceUnits returns the features of each sentence of a text.
func SentenceUnits(sentences []split.Sentence, genre string) []Unit {
	units := make([]Unit, len(sentences))
	for i, s := range sentences {
		words, classes, moods := describeAll(s.Tokens)
		f := make(features, 0, 7*len(s.Tokens)+30)
		f.add("genre", genre)
		f.add("layout", string(s.Layout), s.Box, genre)
		f.add("length", magnitude(len(s.Tokens)))
		f.add("sentences", magnitude(len(sentences)), genre)
		f.add("from start", magnitude(i), genre)
		f.add("from end", magnitude(len(sentences)-1-i), genre)
		f.add("ends", s.Text[len(s.Text)-1:], string(s.Layout))
		if s.First {
			f.add("opens", string(s.Layout), strings.TrimFunc(s.Text[:1], unicode.IsLetter))
		}
		f.add("first", words[margin])
		f.add("first class", classes[margin], genre)
		units[i] = Unit{Form: slices.Clone(f), Windows: windows(words, classes, moods), Above: s.Above}

		f.addWords(s.Tokens, words, classes, moods, genre)
		f.addClauses(s.Tokens, classes)
		f.add("opening in text", classes[margin], genre, magnitude(len(sentences)))
		f.add("opening with path", classes[margin], genre, strconv.FormatBool(slices.Contains(classes, "<path>")))
		above := ""
		if s.Above >= 0 {
			lead := sentences[s.Above]
			above = lead.Text
			for _, t := range lead.Tokens[:min(len(lead.Tokens), 8)] {
				f.add("above", t.Word)
				f.add("above first", t.Word, classes[margin])
			}
		}
		// These let an example be learned when all of its words are common.
		f.add("text", s.Text, above)
		f.add("text in genre", s.Text, above, genre)
		units[i].Voters = f.distinct()
	}
	return units
}

func windows(words, classes, moods []string) []Window {
	all := make([]Window, len(words)-2*margin)
	for i := range all {
		at := margin + i
		all[i] = Window{
			hash("w-1", words[at-1]), hash("w", words[at]), hash("w+1", words[at+1]), hash("mood", moods[at]),
			hash("c-3", classes[at-3]), hash("c-2", classes[at-2]), hash("c-1", classes[at-1]), hash("c", classes[at]),
			hash("c+1", classes[at+1]), hash("c+2", classes[at+2]),
		}
	}
	return all
}

func (f *features) addWords(tokens []split.Token, words, classes, moods []string, genre string) {
	f.stress("opening class", classes[margin], genre)
	f.add("first in genre", words[margin], genre)
	f.add("first two", words[margin], words[margin+1])
	f.add("first classes", classes[margin], classes[margin+1], classes[margin+2])
	f.add("last", words[margin+len(tokens)-1])
	for i, t := range tokens {
		at := margin + i
		f.add("word", words[at], moods[at])
		f.add("class", classes[at], moods[at])
		if telling(classes[at]) {
			f.stress("telling", words[at], moods[at])
		}
		f.add("pair", words[at-1], words[at])
		f.add("classes", classes[at-1], classes[at])
		f.add("three classes", classes[at-1], classes[at], classes[at+1])
		if t.Check != "" {
			f.stress("check", t.Check)
			f.add("check in mood", t.Check, classes[at], moods[at])
		}
		if t.Word == "" || words[at] == "<url>" {
			f.addInside(t)
		}
	}
}

// addClauses adds the order of the telling words in each clause, however far apart they are: "tests ... pass", "I ... pushed".
func (f *features) addClauses(tokens []split.Token, classes []string) {
	var before, last string
	for i, t := range tokens {
		class := classes[margin+i]
		switch {
		case t.Word == ";" || t.Word == "but" || t.Word == "so":
			before, last = "", ""
		case telling(class) && class != last:
			f.stress("then", last, class)
			f.add("then again", before, last, class)
			before, last = last, class
		}
	}
}

var telling = lazy.Set("<check> <command> <done> <action> <commit> success failure negation modal past i you")

// addInside adds the first words of a command, an address or quoted output.
func (f *features) addInside(t split.Token) {
	if t.Path != "" || t.Symbol && !strings.Contains(t.Text, " ") {
		return
	}
	inside := strings.FieldsFunc(strings.ToLower(t.Text), func(r rune) bool { return !unicode.IsLetter(r) })
	for _, word := range inside[:min(len(inside), 6)] {
		f.add("inside", word)
	}
}
