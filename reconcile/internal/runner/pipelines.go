package runner

import (
	"regexp"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
)

// Job is a job or a whole pipeline, as a git host's client shows it.
type Job struct {
	Name, Line string
	State      JobState
}

// JobState is how a job stands. A skipped job has none.
type JobState int

// The states, best first.
const (
	JobPassed JobState = iota + 1
	JobPending
	JobFailed
)

var jobStates = lazy.Table(func() map[JobState]string {
	return map[JobState]string{
		JobPassed:  "pass success successful passed ✓",
		JobPending: "pending queued in_progress running waiting created preparing requested expected *",
		JobFailed:  "fail failure failed timed_out startup_failure not x",
	}
})

// jobRole says how a row stands to the others in an output.
type jobRole int

const (
	oneJob   jobRole = iota
	overall          // overrules the jobs, some of which may be allowed to fail
	pastRuns         // in a list of runs, newest first. Those that share the first one's title are of the same commit
)

// jobFormats are tried in order on each line, and the first that fits is taken.
var jobFormats = []struct {
	role    jobRole
	pattern func() *regexp.Regexp
}{
	{overall, lazy.Regexp(`^(?:All|Some) checks (?:were|are still) (?P<state>\w+)`)},
	{overall, lazy.Regexp(`^(?P<state>[✓X*]) .* · \d+$`)},
	{overall, lazy.Regexp(`completed with '(?P<state>\w+)'`)},
	{overall, lazy.Regexp(`(?i)^(?:pipeline(?: state| status)?: +|status:\t+)(?P<state>\w+)`)},
	{pastRuns, lazy.Regexp(`^(?:completed\t(?P<state>\w+)|(?P<state>\w+)\t)\t(?P<title>[^\t]+)\t(?P<name>[^\t]+)\t`)},
	{pastRuns, lazy.Regexp(`^\((?P<state>\w+)\) • (?P<title>#\d+)`)},
	{oneJob, lazy.Regexp(`^\((?P<state>\w+)\) • .*\s(?P<name>\S+)$`)},
	{oneJob, lazy.Regexp(`^(?P<name>.+?)(?:\t| {2,})(?P<state>pass|fail|pending)(?:\s|$)`)},
	{oneJob, lazy.Regexp(`^(?P<state>[✓X]) +(?P<name>.+?)(?: in \d.*|$)|^(?P<state>\*) (?P<name>.+) \(ID \d+\)$`)},
	// What --jq leaves of a status and a conclusion
	{oneJob, lazy.Regexp(`(?i)^(?:(?P<name>[^"]*?)[\s:]+)??(?:completed\W+(?P<state>\w+)|(?P<state>in_progress|queued)\b)`)},
	{oneJob, lazy.Regexp(`(?i)^(?P<state>success|failure|pending)$`)},
}

var jobField = lazy.Regexp(`"(?:conclusion|status|state|bucket)": *"(\w+)"`)

// Jobs returns what a client of GitHub or GitLab last showed of a pipeline. listsRuns says that it was asked for past runs too.
func Jobs(output string, listsRuns bool) (jobs, summary []Job) {
	if at := strings.LastIndex(output, "Refreshing "); at >= 0 {
		output = output[at:]
	}
	newest := ""
	for l := range lines(output) {
		for _, field := range jobField().FindAllStringSubmatch(l.text, -1) {
			if state, known := jobStates(strings.ToLower(field[1])); known && (!listsRuns || len(jobs) == 0) {
				jobs = append(jobs, Job{Line: field[0], State: state})
			}
		}
		job, role, title := jobIn(l.text)
		same := slices.IndexFunc(jobs, func(other Job) bool { return other.Name == job.Name })
		switch {
		case job.State == 0:
		case role == overall:
			summary = []Job{job}
		case len(jobs) == 0:
			jobs, newest = append(jobs, job), title
		case role == pastRuns && (title != newest || same >= 0), listsRuns && role != pastRuns:
		case same >= 0 && jobs[same].State == JobPending: // a watch prints each job again
			jobs[same] = job
		default:
			jobs = append(jobs, job)
		}
	}
	return jobs, summary
}

func jobIn(text string) (job Job, role jobRole, title string) {
	for _, format := range jobFormats {
		match := format.pattern().FindStringSubmatch(text[:min(len(text), longestVerdict)])
		if match == nil {
			continue
		}
		groups := map[string]string{}
		for i, name := range format.pattern().SubexpNames() {
			groups[name] += match[i]
		}
		state, _ := jobStates(strings.ToLower(groups["state"]))
		return Job{Name: groups["name"], Line: text, State: state}, format.role, groups["title"]
	}
	return Job{}, oneJob, ""
}
