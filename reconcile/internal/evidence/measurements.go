package evidence

import (
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/internal/plaintext"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

var (
	coverageTool = lazy.Regexp(`(?i)(^|[^a-z])(cov|cover|coverage|lcov|gcovr?|jacoco\w*|kover\w*|tarpaulin|nyc|c8|coveralls)([^a-z]|$)|` +
		`Coverage`)
	benchmarkTool = lazy.Regexp(`(?i)bench|jmh|criterion|timeit|Measure-Command|` +
		`^(hyperfine|wrk2?|ab|hey|k6|oha|vegeta|autocannon|locust|siege)\b`)
	// A report's percentages have a sign, or stand in a column that has one.
	percentage    = lazy.Regexp(`(?m)\d+(\.\d+)? ?%|\| +\d+(\.\d+)? |\d\.\d+ *$`)
	coverageTotal = lazy.Regexp(`(?im)^\W*(total|all files|(line |branch )?coverage|lines|statements|branches)\b.*\d(\.\d| ?%| +\|).*|` +
		`^[\d.]+% coverage.*`)
)

// MeasuresCoverage reports whether a command is named for coverage, or prints a report of it.
func MeasuresCoverage(e *event.Event) bool {
	if e.Kind != event.Command {
		return false
	}
	printsReport := strings.Contains(strings.ToLower(e.Output), "cover") && coverageTotal().MatchString(e.Output)
	return parse(Place{Event: e}).has(func(s *step) bool {
		return s.mayRunChecks() && (printsReport || coverageTool().MatchString(s.command))
	})
}

// Benchmarks reports whether a command starts a program that is made, or named, to time code.
func Benchmarks(e *event.Event) bool {
	return e.Kind == event.Command && parse(Place{Event: e}).has(func(s *step) bool {
		return s.mayRunChecks() && benchmarkTool().MatchString(s.command)
	})
}

// Percentages returns those in an output, and the line that gives its total of coverage, if any.
func Percentages(output string) (values []float64, total string) {
	output = strings.NewReplacer("[100%]", "", "(100%)", "", "100% tests passed", "").Replace(plaintext.WithoutTerminalCodes(output))
	return numbersIn(strings.Join(percentage().FindAllString(output, -1), " ")), strings.TrimSpace(coverageTotal().FindString(output))
}

var quantity = lazy.Regexp(`\b(\d+(?:,\d{3})*(?:\.\d+)?) ?([a-zµμ]*)`)

// Quantities returns the times in a text, in seconds, and its other numbers.
func Quantities(text string) (times, others []float64) {
	for _, match := range quantity().FindAllStringSubmatch(plaintext.WithoutTerminalCodes(text), -1) {
		value := numbersIn(match[1])[0]
		if unit := terms.Seconds(match[2]); unit > 0 {
			times = append(times, value*unit)
		} else {
			others = append(others, value)
		}
	}
	return times, others
}

// MayMeasure reports whether a command starts anything but a known check or a plain tool.
func MayMeasure(e *event.Event) bool {
	return strings.HasPrefix(e.Text, "time ") || parse(Place{Event: e}).has(func(s *step) bool {
		_, isCheck := runner.Identify(s.Step, nil)
		return s.mayRunChecks() && !isCheck || s.Program() == "curl"
	})
}

var number = lazy.Regexp(`\d+(?:,\d{3})*(?:\.\d+)?`)

func numbersIn(text string) (values []float64) {
	for _, digits := range number().FindAllString(text, -1) {
		value, _ := strconv.ParseFloat(strings.ReplaceAll(digits, ",", ""), 64)
		values = append(values, value)
	}
	return values
}
