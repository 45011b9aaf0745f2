//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakBytes is never below the benchmark's own size on Linux, which counts from before the program starts.
func peakBytes(state *os.ProcessState) float64 {
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak * 1024
}
