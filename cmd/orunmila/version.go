package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

// version is in the source because the pre-commit framework builds without linker flags.
const version = "0.1.0"

func init() { commands = append(commands, versionCommand) }

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		Run:   func(*cobra.Command, []string) { fmt.Println("orunmila version", version) },
	}
}
