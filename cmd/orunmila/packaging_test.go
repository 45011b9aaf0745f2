package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestPackaging(t *testing.T) { testscript.Run(t, integrationParams(t, "testdata/packaging")) }
