//go:build !unix

package main

import (
	"log"
	"os"
)

func forgetOwnPeak() {}

func peakBytes(*os.ProcessState) float64 {
	log.Fatal("the benchmark runs on Linux and macOS only")
	return 0
}
