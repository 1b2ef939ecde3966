package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// leastRoom is what the heap may always grow by between two collections. Go's own rule lets it double,
	// so a short run would collect again and again while its heap is small.
	leastRoom = 64 << 20
	// mostRoom bounds what a long run earns beyond that: a share of all that it has allocated.
	mostRoom    = 640 << 20
	earnedShare = 3
	// smallestHeap is what Go takes the live data to be until it has more.
	smallestHeap = 4 << 20
)

// paceCollector sets the room until the next collection, and does so again after each.
func paceCollector() {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(heap)
	room := min(max(leastRoom, heap[1].Value.Uint64()/earnedShare), mostRoom)
	debug.SetGCPercent(max(100, int(100*room/max(heap[0].Value.Uint64(), smallestHeap))))
	runtime.AddCleanup(new(*int), func(struct{}) { paceCollector() }, struct{}{})
}
