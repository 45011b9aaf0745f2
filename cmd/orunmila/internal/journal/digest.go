package journal

import (
	"errors"
	"fmt"
	"time"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
)

// PrintDigest sums up the last days.
func PrintDigest(store capture.Store, days int) error {
	digest, err := digestOf(store, days)
	if err == nil {
		_, err = fmt.Print(digest)
	}
	return err
}

func digestOf(store capture.Store, days int) (string, error) {
	const mostDays = 36500
	if days < 1 || days > mostDays {
		return "", errors.New("--days: must be from 1 to 36500")
	}
	redactor, err := pipeline.JournalRedactor(store)
	if err != nil {
		return "", err
	}
	now := time.Now()
	since := now.Add(-time.Duration(days) * oneDay)
	digest := newDigest(since, now)
	err = warnOfDamage(store.EachReceipt(capture.Filter{Since: since}, digest.Add))
	return digest.Markdown(redactor.Text), err
}
