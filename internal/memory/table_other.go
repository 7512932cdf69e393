//go:build !linux

package memory

import (
	"fmt"
	"os/exec"
	"strings"
)

// table is the processes as ps lists them: without cgo, macOS tells another process's size in no other way.
type table struct {
	kibibytes map[int]uint64
	offspring map[int][]int
}

func snapshot() (table, error) {
	text, err := exec.Command("/bin/ps", "-A", "-o", "pid=,ppid=,rss=").Output()
	t := table{map[int]uint64{}, map[int][]int{}}
	for line := range strings.Lines(string(text)) {
		var pid, parent int
		var size uint64
		if _, err := fmt.Sscan(line, &pid, &parent, &size); err == nil && pid != parent {
			t.kibibytes[pid] = size
			t.offspring[parent] = append(t.offspring[parent], pid)
		}
	}
	return t, err
}

func (t table) resident(pid int) (uint64, error) {
	size, ok := t.kibibytes[pid]
	if !ok {
		return 0, fmt.Errorf("there is no process %d", pid)
	}
	return size << 10, nil
}

func (t table) children(pid int) []int { return t.offspring[pid] }
