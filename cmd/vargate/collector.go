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
	// smallestHeap is what Go takes the live data to be until it has more.
	smallestHeap = 4 << 20
)

// paceCollector sets the room until the next collection, and does so again after each.
func paceCollector() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(100, int(100*leastRoom/max(live[0].Value.Uint64(), smallestHeap))))
	runtime.AddCleanup(new(*int), func(struct{}) { paceCollector() }, struct{}{})
}
