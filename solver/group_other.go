//go:build !linux

package solver

import "syscall"

// ownGroup puts a solver out of the reach of the terminal's Ctrl-C.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
