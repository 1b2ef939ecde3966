package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Between two collections the heap may grow by leastRoom, or by roomPercent of its live data if that is more.
// By Go's own rule a short run would collect again and again while its heap is small.
const (
	leastRoom   = 64 << 20
	roomPercent = 70
	// smallestHeap is what Go takes the live data to be until it has more.
	smallestHeap = 4 << 20
)

// paceCollector sets the room until the next collection, and does so again after each.
func paceCollector() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(roomPercent, int(100*leastRoom/max(live[0].Value.Uint64(), smallestHeap))))
	runtime.AddCleanup(new(*int), func(struct{}) { paceCollector() }, struct{}{})
}
