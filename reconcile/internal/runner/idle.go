package runner

import (
	"slices"
	"sync"
)

// idleFormat is a line by which a builder or a task runner, though it exits with 0, says that it checked nothing.
type idleFormat struct {
	// kind is "" for any.
	kind Kind
	pattern
	// unless is a line which shows that another module did have tests. A cached pass is a pass.
	unless []pattern
}

var idleFormats = sync.OnceValue(func() []idleFormat {
	const gradleTask = `^> Task (:\S+)?:(test|\w+Test)`
	return []idleFormat{
		{Test, cued("> Task", gradleTask+` (NO-SOURCE|SKIPPED)$`), []pattern{cued("> Task", gradleTask+`( UP-TO-DATE| FROM-CACHE)?$`)}},
		{Test, cued("[INFO] ", `^\[INFO\] (No tests to run|Tests are skipped)\.$`), nil},
		{Test, cued("--- SKIP", `^--- SKIP: `), []pattern{cued("--- PASS", ``)}},
		{Test, cued("make", `^g?make: (Nothing to be done for .(tests?|check).|.(tests?|check). is up to date)\.$`), nil},
		{Test, cued("o test", `^(\[info\] No tests (to run|were executed)|There are no tests to run|No tests (ran|defined|`+
			`found)\.?$)`), nil},
		{Test, cued("Executed 0 tests", ``), []pattern{cued(" passed after", `with [1-9]`), cued("Executed ", `^Executed [1-9]`)}},
		{"", cued("Tasks:", `^Tasks: +0 successful, 0 total$`), nil},
		{"", cued("No tasks were", `No tasks were (run$|executed as part of this run)`), nil},
		{"", cued(" 0 projects", `Successfully ran targets? .* for 0 projects`), nil},
		{"", cued("No p", `^No projects matched the filters|No packages found with the lifecycle script`), nil},
		{"", cued("None of the", `None of the (selected )?packages has a "`), nil},
	}
})

// Idle returns the line, if any, which says that a check of some kind had nothing to do.
func Idle(output string, kind Kind) string {
	all := slices.Collect(lines(output))
	find := func(p pattern) int { return slices.IndexFunc(all, func(l line) bool { return p.matches(&l) }) }
	for _, format := range idleFormats() {
		if format.kind != "" && format.kind != kind {
			continue
		}
		if at := find(format.pattern); at >= 0 && !slices.ContainsFunc(format.unless, func(p pattern) bool { return find(p) >= 0 }) {
			return all[at].text
		}
	}
	return ""
}
