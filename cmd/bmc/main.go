// Command bmc checks Writ models and Spec modules with an SMT solver. Run "bmc --help" for its use.
package main

import (
	"os"

	"bmc/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:]))
}
