package memory

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"testing"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
	"github.com/stretchr/testify/require"
)

const ballast = 96 << 20

func TestMain(m *testing.M) {
	if os.Getenv("SHOW_CEILING") != "" {
		fmt.Println(humanize.IBytes(Ceiling()))
		return
	}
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

func TestCeilingIsBelowTheMachineAndTheAddressSpace(t *testing.T) {
	machine, err := memlimit.FromSystem()
	require.NoError(t, err)
	require.Less(t, Ceiling(), machine)

	shell := exec.Command("sh", "-c", `ulimit -v 2000000 && SHOW_CEILING=1 "$0"`, os.Args[0])
	out, err := shell.Output()
	if err != nil {
		t.Skip("this build does not start in 2 GB of address space, as with the race detector")
	}
	require.Equal(t, "218 MiB\n", string(out))
}

func TestWithinNamesTheLimit(t *testing.T) {
	ctx, cancel := Within(t.Context(), 1<<10)
	defer cancel()
	<-ctx.Done()
	require.EqualError(t, context.Cause(ctx), "reached the memory limit of 1.0 KiB")
}
