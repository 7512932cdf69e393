// Package memory reads how much memory a process and its descendants hold.
package memory

// Tree returns the resident bytes of a process and all its descendants. It is cheap enough to poll.
func Tree(pid int) (uint64, error) {
	processes, err := snapshot()
	if err != nil {
		return 0, err
	}
	total, err := processes.resident(pid)
	if err != nil {
		return 0, err
	}
	for queue := processes.children(pid); len(queue) > 0; queue = queue[1:] {
		// A descendant that has just ended holds nothing.
		if bytes, err := processes.resident(queue[0]); err == nil {
			total += bytes
			queue = append(queue, processes.children(queue[0])...)
		}
	}
	return total, nil
}
