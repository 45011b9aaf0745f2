package model

import (
	"path"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/split"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
)

// NameUnits returns the features of each name in a sentence.
func NameUnits(tokens []split.Token) (units []Unit) {
	words, classes, _ := describeAll(tokens)
	verb, verbKind, verbAt, preposition := "", "", 0, ""
	for i, t := range tokens {
		if kind, tense := split.Verb(t.Word); tense == split.Past || tense != "" && (verb == "" || words[margin+i-1] == "and") {
			verb, verbKind, verbAt, preposition = t.Word, kind, i, ""
		} else if len(t.Word) <= 4 && t.Word != "" && !t.IsName() && !transparent(t.Word) {
			preposition = t.Word
		}
		if !t.IsName() {
			continue
		}
		var f features
		at, sort := margin+i, words[margin+i]
		f.add("name")
		f.add("name's shape", nameShape(t))
		f.add("name's place", sort, magnitude(len(units)), magnitude(i))
		f.add("name's verb", sort, verb)
		f.stress("name's distance", sort, verbKind, magnitude(i-verbAt))
		f.stress("name's preposition", sort, verbKind, preposition)
		f.add("name's sentence", sort, words[margin])
		if t.Aside {
			f.add("name aside", sort)
		}
		for _, near := range [...][]string{words, classes} {
			f.add("name after", sort, near[at-1])
			f.add("name before", sort, near[at+1])
			f.add("name after two", sort, near[at-2], near[at-1])
			f.add("name before two", sort, near[at+1], near[at+2])
			f.add("name between", sort, near[at-1], near[at+1])
		}
		for _, word := range words[max(margin, at-6):at] {
			f.add("name follows", word)
		}
		f.add("name precedes", words[at+2])
		units = append(units, Unit{Voters: f.distinct()})
	}
	return units
}

func transparent(word string) bool {
	return slices.Contains([]string{"a", "an", "the", "and", ",", "new"}, word)
}

func nameShape(t split.Token) string {
	switch {
	case t.Path == "":
		shape := ""
		for _, mark := range "` (=./-_:<" {
			if strings.ContainsRune(t.Text, mark) || mark == '`' && t.Code {
				shape += string(mark)
			}
		}
		return shape
	case files.Language(t.Path) != "":
		return "source"
	}
	return "file" + path.Ext(t.Path)
}
