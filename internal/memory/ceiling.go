package memory

import (
	"math"
	"syscall"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Ceiling returns the most bytes that this process and its descendants should hold if nobody says otherwise: three
// quarters of what the machine or its container has. Under a limit on the address space or on data it is at most a
// third of the room that the limit leaves, since a growing table needs its old and its new place at once, and the heap
// keeps the addresses of what it has freed.
func Ceiling() uint64 {
	// The Go runtime reserves this much address space, and maps this much data, before the program starts.
	const reserved, mapped = 1300 << 20, 100 << 20
	const least = 32 << 20
	ceiling := uint64(math.MaxInt64)
	for _, provider := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if bytes, err := provider(); err == nil {
			ceiling = min(ceiling, bytes/4*3)
		}
	}
	for resource, taken := range map[int]uint64{syscall.RLIMIT_AS: reserved, syscall.RLIMIT_DATA: mapped} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(resource, &limit) == nil {
			ceiling = min(ceiling, max((limit.Cur-min(limit.Cur, taken))/3, least))
		}
	}
	return ceiling
}
