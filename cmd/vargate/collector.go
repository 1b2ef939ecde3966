package main

import (
	"runtime/debug"
	"runtime/metrics"
)

const (
	// leastRoom is what the heap may always grow by between two collections. Go's own rule lets it double,
	// so a short run would collect again and again while its heap is small.
	leastRoom = 64 << 20
	// A long run trades memory for time: its room is a share of all that it has allocated, up to a percentage of the live data.
	allocatedPerRoom = 4
	mostPercent      = 125
	// smallestHeap is what Go takes the live data to be until it has more.
	smallestHeap = 4 << 20
)

// pacer says when the collector runs. A nil one leaves that to Go.
type pacer struct {
	// live is the size of the live data that the room was last set for.
	live uint64
}

// pace sets the room until the next collection, if there has been one since it last did.
func (p *pacer) pace() {
	if p == nil {
		return
	}
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(heap)
	if live := max(heap[0].Value.Uint64(), smallestHeap); live != p.live {
		p.live = live
		room := max(leastRoom, min(heap[1].Value.Uint64()/allocatedPerRoom, live*mostPercent/100))
		debug.SetGCPercent(int(100 * room / live))
	}
}
