//go:build !linux

package measure

import "syscall"

// ownGroup lets a command be stopped with its children.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
