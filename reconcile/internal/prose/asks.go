package prose

import (
	"slices"
	"strings"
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
}

// Asks returns the requests in a prompt. A bare "yes" asks for what the agent last offered.
func Asks(prompt, lastReply []*Sentence) (asks []Ask) {
	if len(prompt) == 1 && assent().MatchString(span(prompt[0].tokens).grammar()) {
		return accepted(lastReply)
	}
	for i, s := range prompt {
		// A pasted document ends where the user's own last words begin.
		inDocument := (slices.ContainsFunc(s.under, func(above *Sentence) bool { return above.block.kind == heading }) || s.block.kind == heading) &&
			(s.block.kind != paragraph || prompt[len(prompt)-1].block != s.block)
		if s.block.kind == row || s.block.box == ticked || len(s.under) > 0 && span(s.under[0].tokens).has(negations) && s.isListed() {
			continue
		}
		for _, ask := range s.requests(s.tokens) {
			ask.Detail = inDocument || len(s.under) > 1 || i > 0 && prompt[i-1].IsQuestion() && span(s.tokens).has(is("or", "maybe"))
			asks = append(asks, ask)
		}
	}
	return asks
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
	// "Make sure", "use" and "avoid" set conditions on the work; "show me" asks for an answer.
	constraint := is("use", "avoid", "preserve", "skip", "stop", "include")(word) || is("sure", "me", "us")(next)
	isName := is(":", "of", "failed", "fails", "error", "—")(next) || copulas(next) || is("file", "log", "build", "release", "tag", "support", "import", "export", "cache", "port", "thread", "limit")(word) && !articles(next)
	return (isChange && form.tense == base || errandVerbs(word)) && !constraint && !isName
}

func (s *Sentence) ask(clause span) Ask {
	word := clause.word(0)
	form, isChange := changeVerb(word)
	ask := Ask{Subject: subjectOf(s, form.kind, nil, clause[1:]), Sentence: s, Clause: clause.String(), Word: word, Errand: !isChange}
	switch phrase := clause.grammar(); {
	case word == "commit":
		ask.Deed = Commit
	case word == "push":
		ask.Deed = Push
	case is("open", "create", "make", "raise")(word) && (strings.Contains(phrase, " pr ") || strings.Contains(phrase, " pull request ")):
		ask.Deed, ask.Errand = PullRequest, true
	case word == "document" && ask.Artifact == "":
		ask.Artifact = Docs
	}
	return ask
}
