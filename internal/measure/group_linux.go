package measure

import "syscall"

// ownGroup lets a command be stopped with its children, and has it die with this process.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
