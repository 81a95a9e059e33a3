// Pairhelm is a companion for the Pi agent and Codex.
package main

import (
	"os"

	"pairhelm/cmd/internal/cli"
)

func main() {
	os.Exit(cli.Main())
}
