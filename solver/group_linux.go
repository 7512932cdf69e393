package solver

import "syscall"

// ownGroup puts a solver out of the reach of the terminal's Ctrl-C, and has it die with this process.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
