package memory

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

const ballast = 96 << 20

func TestMain(m *testing.M) {
	if os.Getenv("HOLD_BALLAST") == "" {
		os.Exit(m.Run())
	}
	held := bytes.Repeat([]byte{1}, ballast)
	fmt.Println("holding")
	_, _ = io.Copy(io.Discard, os.Stdin)
	runtime.KeepAlive(held)
}

func TestTreeCountsGrandchildren(t *testing.T) {
	shell := exec.Command("sh", "-c", `HOLD_BALLAST=1 "$0"; true`, os.Args[0])
	input, err := shell.StdinPipe()
	require.NoError(t, err)
	output, err := shell.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, shell.Start())
	_, err = bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)

	during, err := Tree(os.Getpid())
	require.NoError(t, err)
	require.NoError(t, input.Close())
	require.NoError(t, shell.Wait())
	after, err := Tree(os.Getpid())
	require.NoError(t, err)
	require.Greater(t, during, after+ballast)

	_, err = Tree(shell.Process.Pid)
	require.Error(t, err, "the process has ended")
}
