package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// job is a program to measure.
type job struct {
	dir   string // below the scratch folder
	args  []string
	input string
	// before runs ahead of each measurement, and is not counted.
	before func()
	// prints is text that the output must hold, as proof that the work was done.
	prints string
}

// cost counts a process together with those that it started.
type cost struct {
	cpu, wall time.Duration
	megabytes float64
	output    string
}

func (b *bench) run(j job) cost {
	if j.before != nil {
		j.before()
	}
	var output strings.Builder
	cmd := exec.Command(j.args[0], j.args[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = b.path(j.dir), strings.NewReader(j.input), &output, &output
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + b.dir, "GIT_CONFIG_NOSYSTEM=1"}
	began := time.Now()
	err := cmd.Run()
	wall := time.Since(began)
	problems, _ := os.ReadFile(b.path(".orunmila/errors.log"))
	if err != nil || len(problems) > 0 || !strings.Contains(output.String(), j.prints) {
		log.Fatalf("%s did not do its work (%v); expected %q in:\n%.2000s%s", j.args, err, j.prints, output.String(), problems)
	}
	state := cmd.ProcessState
	return cost{cpu: state.UserTime() + state.SystemTime(), wall: wall, megabytes: peakBytes(state) / 1e6, output: output.String()}
}

// sideBySide runs the jobs in turn, so that the machine's moods touch them alike.
// It returns each one's median CPU time, longest wall time and highest memory.
func (b *bench) sideBySide(rounds int, jobs ...job) []cost {
	costs, times := make([]cost, len(jobs)), make([][]time.Duration, len(jobs))
	forgetOwnPeak()
	for range rounds {
		for i, j := range jobs {
			c := b.run(j)
			times[i] = append(times[i], c.cpu)
			costs[i].wall, costs[i].megabytes = max(costs[i].wall, c.wall), max(costs[i].megabytes, c.megabytes)
		}
	}
	for i := range costs {
		slices.Sort(times[i])
		costs[i].cpu = times[i][len(times[i])/2]
	}
	return costs
}

// target is the most that some work may cost. Zero megabytes means any.
type target struct {
	beside           string
	ratio, megabytes float64
}

func (b *bench) printRatio(work string, own, other cost, t target) {
	ratio, wanted := float64(own.cpu)/float64(other.cpu), fmt.Sprintf("%g×", t.ratio)
	memory := fmt.Sprintf("%.0f MB", own.megabytes)
	if t.megabytes > 0 {
		wanted += fmt.Sprintf(", %g MB", t.megabytes)
	}
	met := ratio <= t.ratio && (t.megabytes == 0 || own.megabytes <= t.megabytes)
	b.printRow(work, millis(own.cpu), t.beside+", "+millis(other.cpu), fmt.Sprintf("%.2f×", ratio), memory, wanted, yesOrNo(met))
}

func (b *bench) printRow(cells ...string) { fmt.Fprintln(b.out, "|", strings.Join(cells, " | "), "|") }

func millis(d time.Duration) string {
	if d < 20*time.Millisecond {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return grouped(int(d.Milliseconds())) + " ms"
}

func grouped(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

func yesOrNo(met bool) string {
	if met {
		return "yes"
	}
	return "no"
}
