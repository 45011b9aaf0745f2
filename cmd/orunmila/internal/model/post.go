package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	retries      = 2
	largestReply = 1 << 20
)

// statusError is a reply other than 200.
type statusError struct {
	status  int
	header  http.Header
	message string
	// codes are all that the providers' forms give to tell errors of one status apart.
	codes string
}

// lacksModel cannot tell a missing model from a wrong address: both are 404.
func (e *statusError) lacksModel() bool {
	return e.status == http.StatusNotFound || e.status == http.StatusGone || strings.Contains(e.codes, "model_not_found")
}

// isSpent reports whether an allowance has run out, which waiting does not restore.
func (e *statusError) isSpent() bool {
	return strings.Contains(e.codes, "insufficient_quota") || strings.Contains(e.codes, "spend_limit")
}

func (e *statusError) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("the server answered %d: %.160s", e.status, e.message), ": ")
}

// aboutRequest reports whether another claim might fare better.
func (e *statusError) aboutRequest() bool {
	return e.status == http.StatusBadRequest || e.status == http.StatusRequestEntityTooLarge || e.status == http.StatusUnprocessableEntity
}

// post retries as the providers' own clients do.
func (a *Arbiter) post(ctx context.Context, request []byte) ([]byte, error) {
	for attempt := 0; ; attempt++ {
		reply, err := a.postOnce(ctx, request)
		if err == nil || ctx.Err() != nil {
			return reply, err
		}
		wait, worthIt := a.retryAfter(err, attempt)
		if !worthIt || attempt == retries || wait > time.Until(a.deadline) {
			return nil, err
		}
		if a.sleep == nil {
			a.sleep = time.Sleep
		}
		a.sleep(wait)
	}
}

func (a *Arbiter) postOnce(ctx context.Context, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, a.endpoint.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = a.header.Clone()
	// A redirect would take the key and the code somewhere that the user did not name.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be reached: %w", a.Host(), cmp.Or(errors.Unwrap(err), err))
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(io.LimitReader(response.Body, largestReply))
	if response.StatusCode != http.StatusOK {
		return nil, a.failureOf(response, reply)
	}
	return reply, err
}

func (a *Arbiter) failureOf(response *http.Response, reply []byte) *statusError {
	var body struct {
		Error struct {
			Type, Code, Message string
			Details             struct {
				Code string `json:"error_code"`
			}
		}
	}
	_ = json.Unmarshal(reply, &body) // a proxy answers in HTML, and some servers give a numeric code
	message := strings.Join(strings.Fields(cmp.Or(body.Error.Message, string(reply))), " ")
	if a.key != "" {
		message = strings.ReplaceAll(message, a.key, "[key]")
	}
	codes := body.Error.Type + " " + body.Error.Code + " " + body.Error.Details.Code
	return &statusError{response.StatusCode, response.Header, message, codes}
}

func (a *Arbiter) retryAfter(failure error, attempt int) (wait time.Duration, worthIt bool) {
	backoff := time.Duration(float64(500*time.Millisecond<<attempt) * (1 - rand.Float64()/4))
	var e *statusError
	if !errors.As(failure, &e) {
		return backoff, true
	}
	wait, told := waitAskedFor(e.header)
	if !told {
		wait = backoff
	}
	if advice, err := strconv.ParseBool(e.header.Get("X-Should-Retry")); err == nil {
		return wait, advice
	}
	if e.status == http.StatusTooManyRequests {
		return wait, !e.isSpent()
	}
	return wait, e.status == http.StatusRequestTimeout || e.status == http.StatusConflict || e.status >= http.StatusInternalServerError
}

func waitAskedFor(header http.Header) (time.Duration, bool) {
	if wait, err := time.ParseDuration(header.Get("Retry-After-Ms") + "ms"); err == nil {
		return wait, true
	}
	if wait, err := time.ParseDuration(header.Get("Retry-After") + "s"); err == nil {
		return wait, true
	}
	at, err := http.ParseTime(header.Get("Retry-After"))
	return time.Until(at), err == nil
}
