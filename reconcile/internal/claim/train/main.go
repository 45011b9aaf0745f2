// Train writes the claim reader's weights. Run it in the claim package's folder; docs/reader.md is its manual.
//
// With no arguments, it nudges the fitted weights to read the examples right. Given corpus files, it first fits them anew.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/examples"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/model"
)

var (
	examplesFile = flag.String("examples", "examples.txt", "the labelled examples")
	writtenFile  = flag.String("written", "train/written.txt", "sentences to insert into the corpus's texts")
	fittedFile   = flag.String("fitted", "train/fitted.bin", "the weights as fitted to the corpus")
	outFile      = flag.String("out", "weights.bin", "where to write the weights to embed")
	without      = flag.String("without", "", "repositories to leave out, separated by commas")
	foldCount    = flag.Int("folds", 3, "how many groups of repositories to cross-validate and calibrate on")
	foldsFolder  = flag.String("keep-folds", "", "a folder for each fold's weights, and the repositories that they never saw")
	validateOnly = flag.Bool("validate", false, "print the cross-validated figures, and leave the weights alone")
)

// exampleWeight is how many times each example is added to the corpus.
const exampleWeight = 3

func main() {
	flag.Parse()
	log.SetFlags(0)
	if err := run(flag.Args()); err != nil {
		log.Fatal("train: ", err)
	}
}

func run(corpusFiles []string) error {
	all, err := examples.Load(*examplesFile)
	if err != nil {
		return err
	}
	taught := exampleSamples(all)
	if len(corpusFiles) > 0 {
		if err := refit(corpusFiles, taught); err != nil || *validateOnly {
			return err
		}
	}
	fitted, err := os.ReadFile(*fittedFile)
	if err != nil {
		return err
	}
	if len(fitted) != model.Size {
		return fmt.Errorf("%s is for a network of another size: fit it again", *fittedFile)
	}
	weights, err := nudge(fitted, taught)
	if err != nil {
		return err
	}
	return os.WriteFile(*outFile, weights, 0o644)
}

func refit(corpusFiles []string, taught []sample) error {
	if *foldCount < 2 {
		return errors.New("-folds must be at least 2")
	}
	records, err := readCorpus(corpusFiles)
	if err != nil {
		return err
	}
	written, err := examples.Load(*writtenFile)
	if err != nil {
		return err
	}
	records = slices.DeleteFunc(records, func(r record) bool { return slices.Contains(strings.Split(*without, ","), r.Repo) })
	corpus := transplanted(written, records)
	for _, r := range records {
		corpus = append(corpus, r.sample())
	}
	calibration, err := crossValidate(corpus, taught)
	if err != nil || *validateOnly {
		return err
	}
	return os.WriteFile(*fittedFile, fit(append(corpus, slices.Repeat(taught, exampleWeight)...)).quantise(calibration), 0o644)
}

func crossValidate(corpus, taught []sample) (calibration [len(model.Labels)]line, err error) {
	folds := divide(corpus, *foldCount)
	networks, held := make([]*network, len(folds)), make([][]sample, len(folds))
	var raw, final predictions
	for f, repos := range folds {
		seen := slices.Repeat(taught, exampleWeight)
		for _, s := range corpus {
			if slices.Contains(repos, s.repo) && !s.written {
				held[f] = append(held[f], s)
			} else {
				seen = append(seen, s)
			}
		}
		networks[f] = fit(seen)
		raw.add(networks[f].quantise(calibration), held[f])
	}
	for l := range calibration {
		calibration[l] = calibrate(raw[l])
	}
	fmt.Println("As fitted:", raw.summary())
	for f, repos := range folds {
		weights, err := nudge(networks[f].quantise(calibration), taught)
		if err != nil {
			return calibration, err
		}
		final.add(weights, held[f])
		if *foldsFolder != "" {
			name := filepath.Join(*foldsFolder, strconv.Itoa(f))
			list := []byte(strings.Join(repos, "\n") + "\n")
			if err := errors.Join(os.WriteFile(name+".weights", weights, 0o644), os.WriteFile(name+".repos", list, 0o644)); err != nil {
				return calibration, err
			}
		}
	}
	fmt.Println("As nudged:", final.summary())
	final.print()
	return calibration, nil
}
