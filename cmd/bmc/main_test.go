package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts bmc and a stand-in solver on the PATH, both played by the test binary.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"bmc": func() {
			// However busy the machine, verdicts then come in the order of the file.
			if os.Getenv("IMPATIENT") == "" {
				patience, lastWords = time.Hour, time.Hour
			}
			main()
		},
		"stand-in": func() { standIn(os.Args[1]) },
	})
}

// standIn is a solver that misbehaves when it is asked to decide something. It leaves its process ID in
// the folder $SOLVER_IDS, if that is set.
func standIn(manner string) {
	if folder := os.Getenv("SOLVER_IDS"); folder != "" {
		_ = os.WriteFile(filepath.Join(folder, strconv.Itoa(os.Getpid())), nil, 0o600) // the test fails without it
	}
	for lines := bufio.NewReader(os.Stdin); ; {
		line, err := lines.ReadString('\n')
		if err != nil {
			return
		}
		if !strings.Contains(line, "(check-sat") {
			continue
		}
		switch manner {
		case "dies":
			os.Exit(139)
		case "hangs":
			time.Sleep(time.Minute)
		case "errs": // as Z3 does, it goes on to answer
			fmt.Println(`(error "line 1 column 2: out of sorts")` + "\nunsat")
		case "shrugs":
			fmt.Println("unknown")
		case "babbles":
			fmt.Println("Segmentation fault")
		}
	}
}

// TestScripts runs the scripts in testdata/script, each in a folder with a copy of testdata/models.
// They have one more command: "exits N PROGRAM ARGS…" runs a program and checks its exit status.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			return os.CopyFS(env.WorkDir, os.DirFS(filepath.Join("testdata", "models")))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": func(script *testscript.TestScript, _ bool, args []string) {
				if got := strconv.Itoa(exitStatus(script.Exec(args[1], args[2:]...))); got != args[0] {
					script.Fatalf("the exit status is %s, not %s", got, args[0])
				}
			},
		},
	})
}

// exitStatus is the status that a finished command's error stands for, or -1 if it did not exit by itself.
func exitStatus(err error) int {
	var exit *exec.ExitError
	switch {
	case err == nil:
		return 0
	case errors.As(err, &exit):
		return exit.ExitCode()
	}
	return -1
}
