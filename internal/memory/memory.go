// Package memory reads how much memory a process and its descendants hold.
package memory

// Tree returns the resident bytes of a process and all its descendants. It is cheap enough to poll.
func Tree(pid int) (uint64, error) {
	own, descendants, err := resident(pid)
	return own + descendants, err
}

func resident(pid int) (own, descendants uint64, err error) {
	processes, err := snapshot()
	if err != nil {
		return 0, 0, err
	}
	if own, err = processes.resident(pid); err != nil {
		return 0, 0, err
	}
	for queue := processes.children(pid); len(queue) > 0; queue = queue[1:] {
		// A descendant that has just ended holds nothing.
		if bytes, err := processes.resident(queue[0]); err == nil {
			descendants += bytes
			queue = append(queue, processes.children(queue[0])...)
		}
	}
	return own, descendants, nil
}
