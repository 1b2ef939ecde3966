// Package parallel spreads independent work over the machine's cores.
package parallel

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// Each calls work for each index below count, and returns when all are done.
func Each(count int, work func(index int)) {
	EachWith(count, func() func(int) { return work })
}

// EachWith is Each for work that keeps state: every core gets a function of its own from newWorker.
func EachWith(count int, newWorker func() func(index int)) {
	if count == 1 {
		newWorker()(0)
		return
	}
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

// Map returns what work gives for each item, in their order.
func Map[T, R any](items []T, work func(T) R) []R {
	results := make([]R, len(items))
	Each(len(items), func(i int) { results[i] = work(items[i]) })
	return results
}

// MapRuns is Map for runs of neighbouring items, which tend to have work in common.
func MapRuns[T, R any](items []T, work func([]T) R) []R {
	const length = 512
	return Map(slices.Collect(slices.Chunk(items, length)), work)
}
