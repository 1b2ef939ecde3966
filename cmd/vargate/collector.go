package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// room is what the heap may grow by between two collections. Go's own rule lets it double,
	// so a short run would collect again and again while its heap is small, and hold too much once it is large.
	room = 64 << 20
	// A run that has allocated more than longRun trades a little memory for time.
	longRun        = 512 << 20
	longRunPercent = 150
	// smallestHeap is what Go takes the live data to be until it has more.
	smallestHeap = 4 << 20
)

// paceCollector sets the room until the next collection, and does so again after each.
func paceCollector() {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(heap)
	percent := int(100 * room / max(heap[0].Value.Uint64(), smallestHeap))
	if heap[1].Value.Uint64() > longRun {
		percent = max(percent, longRunPercent)
	}
	debug.SetGCPercent(percent)
	runtime.AddCleanup(new(*int), func(struct{}) { paceCollector() }, struct{}{})
}
