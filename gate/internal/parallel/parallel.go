// Package parallel spreads independent work over the machine's cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work for each index below count, and returns when all are done.
func Each(count int, work func(index int)) {
	EachWith(count, func() func(int) { return work })
}

// EachWith is Each for work that keeps state: every core gets a function of its own from newWorker.
func EachWith(count int, newWorker func() func(index int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			work := newWorker()
			for index := int(next.Add(1)) - 1; index < count; index = int(next.Add(1)) - 1 {
				work(index)
			}
		})
	}
	workers.Wait()
}
