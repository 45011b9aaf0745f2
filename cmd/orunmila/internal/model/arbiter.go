package model

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/orunmila-dev/orunmila/reconcile"
)

// MostCalls is how many claims one check may send. Answers from the cache do not count.
const MostCalls = 20

// Arbiter asks one model, within one deadline.
type Arbiter struct {
	Config
	// CacheDir keeps the answers. With none, nothing is kept.
	CacheDir string
	// Asking is told of each call before it is made.
	Asking func(call int)

	// Calls, Cached and Failed count the claims that were sent, answered from the cache, and left without an answer.
	Calls, Cached, Failed int
	// NoSuchModel is set if the service has retired the model, or never had it. It says what to do.
	NoSuchModel error

	deadline time.Time
	// halted is a failure that any further call would meet too.
	halted error
	// sleep is replaced in tests.
	sleep func(time.Duration)
}

// Weigh implements reconcile.Arbiter.
func (a *Arbiter) Weigh(question reconcile.Question) (reconcile.Opinion, error) {
	opinion, err := a.weigh(question)
	if err != nil {
		a.Failed++
	}
	return opinion, err
}

func (a *Arbiter) weigh(question reconcile.Question) (reconcile.Opinion, error) {
	request, err := a.protocol.request(a.Model, encodeQuestion(question))
	if err != nil {
		return reconcile.Opinion{}, err
	}
	name := fmt.Sprintf("%x.json", sha256.Sum256(append([]byte(a.endpoint.String()+"\n"), request...)))
	if opinion, err := parseOpinion(a.recall(name), a.Model); err == nil {
		a.Cached++
		return opinion, nil
	}
	answer, err := a.ask(request)
	if err != nil {
		return reconcile.Opinion{}, err
	}
	opinion, err := parseOpinion(answer, a.Model)
	if err == nil {
		a.remember(name, answer)
	}
	return opinion, err
}

func (a *Arbiter) ask(request []byte) (string, error) {
	switch {
	case a.halted != nil:
		return "", fmt.Errorf("not asked, because %w", a.halted)
	case a.Calls == MostCalls:
		return "", fmt.Errorf("not asked, because a check sends at most %d claims", MostCalls)
	case a.Calls == 0:
		a.deadline = time.Now().Add(a.Timeout)
	}
	if a.Calls++; a.Asking != nil {
		a.Asking(a.Calls)
	}
	ctx, cancel := context.WithDeadline(context.Background(), a.deadline)
	defer cancel()
	reply, err := a.post(ctx, request)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("the time allowed (%s) ran out", a.Timeout)
	}
	refusal, isRefusal := errors.AsType[*statusError](err)
	if isRefusal && refusal.lacksModel() {
		err = fmt.Errorf("%s does not serve %s (%w); set ORUNMILA_DEEP_MODEL to a model that it does", a.Host(), a.Model, err)
		a.NoSuchModel = err
	}
	if err != nil && (!isRefusal || !refusal.aboutRequest() || a.NoSuchModel != nil) {
		a.halted = err
	}
	if err != nil {
		return "", err
	}
	return a.protocol.answer(reply)
}

// recall returns "" for an answer that is not there.
func (a *Arbiter) recall(name string) string {
	if a.CacheDir == "" {
		return ""
	}
	answer, _ := os.ReadFile(filepath.Join(a.CacheDir, name))
	return string(answer)
}

// remember may fail, as in a read-only sandbox. The claim is then only asked about again.
func (a *Arbiter) remember(name, answer string) {
	if a.CacheDir != "" && os.MkdirAll(a.CacheDir, 0o700) == nil {
		_ = os.WriteFile(filepath.Join(a.CacheDir, name), []byte(answer), 0o600)
	}
}
