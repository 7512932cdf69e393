// Package replay is a small implementation that its test drives with the runs of a model, lock.spec.
package replay

// Lock may be held by two readers or by one writer. Its zero value is free.
type Lock struct {
	// holders counts the readers, and is -1 for a writer.
	holders int
}

// TryRead takes the lock to read, and reports whether it could.
func (l *Lock) TryRead() bool {
	if l.holders < 0 || l.holders == 2 {
		return false
	}
	l.holders++
	return true
}

// TryWrite takes the lock to write, and reports whether it could.
func (l *Lock) TryWrite() bool {
	if l.holders != 0 {
		return false
	}
	l.holders = -1
	return true
}

// EndRead gives up one reader's hold.
func (l *Lock) EndRead() { l.holders-- }

// EndWrite gives up the writer's hold.
func (l *Lock) EndWrite() { l.holders = 0 }

// HastyLock has a planted bug: the first reader to leave frees the lock.
type HastyLock struct{ Lock }

// EndRead gives up every reader's hold.
func (l *HastyLock) EndRead() { l.holders = 0 }
