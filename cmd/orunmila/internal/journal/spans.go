package journal

import (
	"errors"
	"fmt"
	"strconv"
	"time"
)

const oneDay = 24 * time.Hour

// parseSpan reads a length of time such as 90m, 12h, 7d or 2w.
func parseSpan(text string) (time.Duration, error) {
	const longest = 250 * 365 * oneDay // near what a Duration holds
	for suffix, unit := range map[string]time.Duration{"d": oneDay, "w": 7 * oneDay} {
		if n := len(text) - 1; n > 0 && text[n:] == suffix {
			if count, err := strconv.ParseFloat(text[:n], 64); err == nil && count >= 0 {
				return time.Duration(min(count*float64(unit), float64(longest))), nil
			}
		}
	}
	if span, err := time.ParseDuration(text); err == nil && span >= 0 && text != "0" {
		return span, nil
	}
	return 0, fmt.Errorf("%q is not a span such as 90m, 12h, 7d or 2w", text)
}

// parsePeriod reads --since and --until. An empty one gives the zero time.
func parsePeriod(sinceText, untilText string, now time.Time) (since, until time.Time, err error) {
	if since, err = ParseMoment("--since", sinceText, now); err != nil {
		return since, until, err
	}
	if until, err = ParseMoment("--until", untilText, now); err != nil {
		return since, until, err
	}
	if _, notDate := time.Parse(time.DateOnly, untilText); notDate == nil {
		until = until.Add(oneDay - time.Nanosecond)
	}
	if !until.IsZero() && since.After(until) {
		err = errors.New("--since is later than --until")
	}
	return since, until, err
}

// ParseMoment reads a flag that names a time, or a span back from now.
func ParseMoment(flag, text string, now time.Time) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if span, err := parseSpan(text); err == nil {
		return now.Add(-span), nil
	}
	at, err := parseTime(text)
	if err != nil {
		return at, fmt.Errorf("%s: %q is not a date, an ISO 8601 time or a span such as 7d", flag, text)
	}
	return at, nil
}
