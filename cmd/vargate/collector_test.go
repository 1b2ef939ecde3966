package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
)

func TestTheRoomStaysTheSameAsTheLiveDataGrows(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	watch := &memoryWatch{limit: mostMemory, pacer: &pacer{}}
	var held [][]byte
	for range 3 {
		held = append(held, make([]byte, 8<<20))
		runtime.GC()
		watch.look(func(err error) { t.Error(err) })
		heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/goal:bytes"}}
		metrics.Read(heap)
		live, goal := heap[0].Value.Uint64(), heap[1].Value.Uint64()
		if room := goal - live; room < leastRoom*9/10 || room > 2*max(leastRoom, live) {
			t.Errorf("%d bytes are live, and the next collection is at %d", live, goal)
		}
	}
	runtime.KeepAlive(held)
}
