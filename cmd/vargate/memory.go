package main

import (
	"fmt"
	"math"
	"os"
	"path"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// mostMemory is the limit where the system sets no lower one, and GOMEMLIMIT no higher.
const mostMemory = 4 << 30

// Shares of the limit, in percent. The collector needs room above the live data, and the rest
// is for what is allocated between two looks. Go cannot recover once the system refuses it memory.
const (
	mostLive      = 65
	collectorGoal = 75
	mostMapped    = 88
)

const lookEvery = 4 * time.Millisecond

// memoryWatch gives up before the process runs out of memory. A nil one watches nothing.
type memoryWatch struct {
	limit uint64
	// setBy says where the limit comes from.
	setBy string
	// pacer takes its turn at each look.
	pacer *pacer

	mutex   sync.Mutex
	stopped bool
}

// newMemoryWatch finds the lowest limit, and has the collector work to stay under it.
func newMemoryWatch() *memoryWatch {
	w := &memoryWatch{limit: mostMemory, setBy: "GOMEMLIMIT can raise"}
	asked := debug.SetMemoryLimit(-1)
	if asked != math.MaxInt64 {
		w.limit = max(w.limit, uint64(asked))
	}
	w.lowerTo(leftUnder(syscall.RLIMIT_DATA, statmData, 0), "ulimit -d leaves")
	w.lowerTo(leftUnder(syscall.RLIMIT_AS, statmSize, heapArena), "ulimit -v leaves")
	w.lowerTo(cgroupLimit("/proc/self/cgroup", "/sys/fs/cgroup"), "the cgroup sets")
	debug.SetMemoryLimit(min(asked, int64(w.share(collectorGoal))))
	return w
}

func (w *memoryWatch) lowerTo(limit uint64, setBy string) {
	if limit < w.limit {
		w.limit, w.setBy = limit, setBy
	}
}

func (w *memoryWatch) share(percent uint64) uint64 { return w.limit / 100 * percent }

// start calls giveUp, which must end the process, if the limit is about to be passed before stop is called.
func (w *memoryWatch) start(giveUp func(error)) {
	if w == nil || !w.look(giveUp) {
		return
	}
	go func() {
		for time.Sleep(lookEvery); w.look(giveUp); {
			time.Sleep(lookEvery)
		}
	}()
}

// look reports whether to look again.
func (w *memoryWatch) look(giveUp func(error)) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.stopped {
		return false
	}
	w.pacer.pace()
	used := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/total:bytes"}}
	if metrics.Read(used); used[0].Value.Uint64() > w.share(mostLive) || used[1].Value.Uint64() > w.share(mostMapped) {
		giveUp(fmt.Errorf("past the memory limit of %d bytes, which %s; allow more, or select fewer hosts with --limit", w.limit, w.setBy))
	}
	return true
}

// stop ends the watch. It never returns if the watch is giving up.
func (w *memoryWatch) stop() {
	if w != nil {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.stopped = true
	}
}

// heapArena is how much address space Go reserves at a time.
const heapArena = 64 << 20

// Fields of /proc/self/statm.
const (
	statmSize = 0
	statmData = 5
)

// leftUnder is what a resource limit leaves for the heap, besides what the process has taken to start.
func leftUnder(resource, statmField int, spare uint64) uint64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(resource, &limit) != nil || limit.Cur >= math.MaxInt64 {
		return math.MaxUint64
	}
	var pages uint64
	if statm, err := os.ReadFile("/proc/self/statm"); err == nil {
		pages, _ = strconv.ParseUint(strings.Fields(string(statm))[statmField], 10, 64)
	}
	return limit.Cur - min(limit.Cur, pages*uint64(os.Getpagesize())+spare)
}

// cgroupLimit is the lowest memory limit of the process's cgroups and of those above them, in version 1 or 2.
func cgroupLimit(membership, mount string) uint64 {
	lowest := uint64(math.MaxUint64)
	groups, _ := os.ReadFile(membership)
	for line := range strings.Lines(string(groups)) {
		_, line, _ = strings.Cut(strings.TrimSpace(line), ":")
		controller, group, _ := strings.Cut(line, ":")
		name := map[string]string{"": "memory.max", "memory": "memory.limit_in_bytes"}[controller]
		for below := ""; name != "" && group != below; below, group = group, path.Dir(group) {
			text, _ := os.ReadFile(path.Join(mount, controller, group, name))
			if limit, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64); err == nil {
				lowest = min(lowest, limit)
			}
		}
	}
	return lowest
}
