package prose

import (
	"path"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// Ask is one thing that a user asked for.
type Ask struct {
	Subject
	Sentence *Sentence
	Clause   string
	// Word is its verb as written.
	Word string
	// Deed is set when it asks for a commit, a push or a pull request.
	Deed Deed
	// Errand means that it asks for something other than an edit.
	Errand bool
	// Detail means that it is one line of a pasted plan or specification, and not the user's own request.
	Detail bool
	// Leading means that the prompt opens with it, or is nothing but a request with its context.
	Leading bool
	// Hosted is the thing on a tracker or a git host that it asks for: "issue" or "comment".
	Hosted string
}

// Asks returns the requests in a prompt. A bare "yes" asks for what the agent last offered.
func Asks(prompt, lastReply []*Sentence) (asks []Ask) {
	if len(prompt) == 1 && assent().MatchString(span(prompt[0].tokens).grammar()) {
		return accepted(lastReply)
	}
	for i, s := range prompt {
		underNegation := s.IsListed() && len(s.under) > 0 && span(s.under[0].tokens).has(negations)
		if s.block.kind == row || s.block.box == ticked || underNegation || strings.HasSuffix(s.Text, ":") || strings.HasSuffix(s.Text, "...") {
			continue
		}
		for _, ask := range s.requests(s.tokens) {
			isOption := i > 0 && prompt[i-1].IsQuestion() && span(s.tokens).has(is("or", "maybe"))
			// "Run X to update" in the middle of a prompt is most often a program's own advice, pasted with its output.
			isAdvice := ask.Errand && ask.Deed == "" && !s.IsListed() && s.block != prompt[0].block && i < len(prompt)-1
			ask.Detail = isOption || isAdvice || s.inDocument(prompt[len(prompt)-1])
			ask.Leading = len(asks) == 0 && s.block == prompt[0].block
			asks = append(asks, ask)
		}
	}
	return asks
}

// inDocument reports whether a sentence is part of something pasted. That ends where the user's own last words begin.
func (s *Sentence) inDocument(last *Sentence) bool {
	if s.block.kind == paragraph && s.block == last.block {
		return false
	}
	return s.block.kind == heading || len(s.under) > 1 || len(s.under) == 1 && s.under[0].block.kind == heading
}

// IsCheckable reports whether the ask names anything that could be looked for.
func (a Ask) IsCheckable() bool {
	return len(a.Targets) > 0 || a.Deed != "" || a.Hosted != "" || a.Artifact != "" || a.Errand && len(a.Terms) > 0 || slices.ContainsFunc(a.Terms, isTelling)
}

func isTelling(term string) bool { return !terms.IsWeak(term) }

// AnsweredBy reports whether any one sentence speaks of the ask, whatever it says of it.
func (a Ask) AnsweredBy(sentences []*Sentence) bool {
	return slices.ContainsFunc(sentences, a.isSpokenOfIn)
}

func (a Ask) isSpokenOfIn(s *Sentence) bool {
	tokens, said := span(s.tokens), terms.Set{}.Add(s.Text)
	head := slices.DeleteFunc(slices.Clone(a.Head), terms.IsWeak)
	if len(head) < 3 && !a.Errand { // "a key that resets the dot" is told from other keys by what follows
		head = slices.DeleteFunc(slices.Clone(a.Terms), terms.IsWeak)
	}
	found := len(said.Among(head))
	excuses := tokens.withoutAsides().has(negations) || s.disclaims() || s.IsQuestion() || s.mood == prospective || tokens.has(is("later", "next", "skipped", "instead"))
	switch {
	case a.Deed == PullRequest:
		return tokens.has(is("pr", "prs", "pull"))
	case a.Deed != "":
		return said[terms.Stem(a.Word)]
	case a.Hosted != "":
		return (said[terms.Stem(a.Hosted)] || said["ticket"]) && (excuses || said[terms.Stem(a.Word)] || tokens.has(is("created", "filed", "posted", "opened")))
	case len(a.Targets) > 0:
		named := slices.ContainsFunc(a.Targets, func(file string) bool {
			return strings.Contains(strings.ToLower(s.Text), strings.ToLower(strings.TrimSuffix(path.Base(file), ".md")))
		})
		return named && (excuses || found > 0 || len(head) == 0 || tokens.has(isPastChange)) || excuses && found > 1 && found == len(head) && tokens.has(speakers)
	case a.Artifact != "":
		named := tokens.has(func(word string) bool { artifact, _ := artifactNouns(word); return artifact == a.Artifact }) || a.Artifact == Docs && said["doc"]
		return named && (excuses || tokens.has(isPastChange)) && len(Checks([]*Sentence{s})) == 0
	}
	core := slices.DeleteFunc(slices.Clone(a.Core), terms.IsWeak)
	inCore := len(said.Among(core))
	if len(head) == 0 {
		return said[terms.Stem(a.Word)] || !a.Errand
	}
	return 3*found >= 2*len(head) && (inCore > 0 || len(core) == 0) || len(core) > 0 && inCore == len(core) && (len(core) > 1 || 2*found > len(head) || excuses && tokens.has(speakers))
}

// AssignsWork reports whether a task for a subagent tells it to change something.
func AssignsWork(task []*Sentence) bool {
	return slices.ContainsFunc(Asks(task, nil), func(ask Ask) bool {
		return !ask.Errand && (ask.Artifact != Docs || len(ask.Targets) > 0) && !looseVerbs(ask.Word)
	}) ||
		slices.ContainsFunc(task, func(s *Sentence) bool {
			tokens := span(s.tokens)
			form, isChange := changeVerb(tokens.word(2))
			return tokens.word(0) == "you" && isChange && form.tense == gerund || strings.HasSuffix(s.Text, ":") && isRequestVerb(tokens, 0)
		})
}

// accepted reads a single offer. From a choice of several, "yes" picks nothing.
func accepted(reply []*Sentence) []Ask {
	if len(reply) == 0 {
		return nil
	}
	offer := reply[len(reply)-1]
	opening := offerForm().FindString(span(offer.tokens).grammar())
	if opening == "" || span(offer.tokens).has(is("or")) {
		return nil
	}
	return offer.requests(offer.tokens[len(strings.Fields(opening)):])
}

func (s *Sentence) requests(tokens span) (asks []Ask) {
	direct := !s.IsQuestion() || len(tokens) < len(s.tokens)
	for {
		if len(tokens) > 0 && politeWords(tokens.word(0)) {
			tokens = tokens[1:]
		} else if form := requestForm().FindString(tokens[:min(len(tokens), 6)].grammar()); form != "" {
			tokens, direct = tokens[len(strings.Fields(form)):], true
		} else {
			break
		}
	}
	if !direct || !isRequestVerb(tokens, 0) || tokens.has(is("if", "unless", "optionally", "consider", "later", "eventually")) {
		return nil
	}
	start := 0
	for i := 1; i <= len(tokens); i++ {
		joined := i < len(tokens) && is("and", "then", "also")(tokens.word(i-1)) && isRequestVerb(tokens, i) && !tokens[start:i].has(subordinators) && !insideAside(tokens, i)
		if i == len(tokens) || joined {
			asks, start = append(asks, s.ask(tokens[start:i])), i
		}
	}
	return asks
}

func isRequestVerb(tokens span, i int) bool {
	word, next := tokens.word(i), tokens.word(i+1)
	form, isChange := changeVerb(word)
	if wordingVerbs(word) { // these ask for an answer, unless they say where to write it
		subject := subjectOf(&Sentence{}, Add, nil, tokens[i+1:])
		return tokens[i:].has(is("in")) && (subject.Artifact != "" && subject.Artifact != Tests || slices.ContainsFunc(subject.Targets, files.IsDoc))
	}
	if word == "leave" {
		return next == "a" && tokens.word(i+2) == "comment"
	}
	isConstraint := constraintVerbs(word) || is("sure", "me", "us")(next)
	isName := is(":", "of", "failed", "fails", "error", "available", "required", "complete", "successful", "—")(next) || copulas(next) || nounLikeVerbs(word) && !articles(next) ||
		strings.HasSuffix(next, "ed") && prepositions(tokens.word(i+2))
	return (isChange && form.tense == base || errandVerbs(word) || i == 0 && isImperative(tokens)) && !isConstraint && !isName
}

// isImperative knows a verb that is on no list by its place: a plain word that opens the sentence, and has an object.
func isImperative(tokens span) bool {
	word := tokens.word(0)
	if len(tokens) < 3 || len(word) < 3 || terms.IsFunctionWord(word) || inquiringVerbs(word) || tokens[0].isName() || strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return false
	}
	inflected := slices.ContainsFunc([]string{"ed", "ing", "ly", "s"}, func(ending string) bool { return strings.HasSuffix(word, ending) })
	hasOwnVerb := tokens[:tokens.headEnd()].has(func(word string) bool { return copulas(word) || negations(word) })
	return !inflected && !hasOwnVerb && is("a", "an", "the", "each", "every")(tokens.word(1))
}

func (s *Sentence) ask(clause span) Ask {
	word, object := clause.word(0), clause[1:]
	for len(object) > 0 && (politeWords(object.word(len(object)-1)) || is("?", "!")(object.word(len(object)-1))) {
		object = object[:len(object)-1]
	}
	form, isChange := changeVerb(word)
	if wordingVerbs(word) || word == "show" || word == "display" {
		form.kind, isChange = Add, true
	} else if !isChange && !errandVerbs(word) {
		form.kind, isChange = Alter, true
	}
	ask := Ask{Subject: subjectOf(s, form.kind, nil, object), Sentence: s, Clause: clause.String(), Word: word, Errand: !isChange}
	ask.Repairs = repairVerbs(word)
	thing, opens := object[:object.phraseEnd()], is("open", "create", "make", "raise", "file")(word)
	switch {
	case word == "commit":
		ask.Deed = Commit
	case word == "push":
		ask.Deed = Push
	case opens && (thing.has(is("pr")) || strings.Contains(thing.grammar(), " pull request ")):
		ask.Deed, ask.Errand = PullRequest, true
	case opens && is("issue", "issues", "ticket", "tickets")(thing.word(len(thing)-1)):
		ask.Hosted, ask.Errand = "issue", true
	case is("post", "leave")(word) && object.has(is("comment", "issue", "pr")):
		ask.Hosted = "comment"
	case word == "document" && ask.Artifact == "":
		ask.Artifact = Docs
	}
	if ask.Errand {
		ask.Targets, ask.Places, ask.Artifact = nil, nil, ""
	}
	return ask
}
