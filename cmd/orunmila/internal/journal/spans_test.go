package journal

import (
	"testing"
	"time"
)

func TestPeriods(t *testing.T) {
	now := time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"7d": "2026-03-03T12:00:00Z", "1.5d": "2026-03-09T00:00:00Z", "2w": "2026-02-24T12:00:00Z", "90m": "2026-03-10T10:30:00Z",
		"2026-03-01": "2026-03-01T00:00:00Z", "2026-03-01 09:30": "2026-03-01T09:30:00Z", "2026-03-01T09:30:00+02:00": "2026-03-01T07:30:00Z",
		"1772357400000": "2026-03-01T09:30:00Z",
	} {
		if since, _, err := parsePeriod(text, "", now); err != nil || since.UTC().Format(time.RFC3339) != want {
			t.Errorf("--since %s gave %v, %v; want %s", text, since, err, want)
		}
	}
	for _, text := range []string{"7", "-1d", "d", "NaNd", "yesterday", "2026-13-01"} {
		if _, _, err := parsePeriod(text, "", now); err == nil {
			t.Errorf("--since %s was accepted", text)
		}
	}
	if _, until, _ := parsePeriod("", "2026-03-01", now); until.Format(time.DateTime) != "2026-03-01 23:59:59" {
		t.Errorf("--until a date ends at %v", until)
	}
}
