package inventory

// table maps small integers to values. It is a slice where many will be set, and a map where few will.
type table[T any] struct {
	dense  []T
	sparse map[int32]T
}

func newTable[T any](size, expected int) table[T] {
	if expected > size/16 {
		return table[T]{dense: make([]T, size)}
	}
	return table[T]{sparse: make(map[int32]T, expected)}
}

func (t table[T]) get(key int32) T {
	if t.dense != nil {
		return t.dense[key]
	}
	return t.sparse[key]
}

func (t table[T]) set(key int32, v T) {
	if t.dense != nil {
		t.dense[key] = v
	} else {
		t.sparse[key] = v
	}
}
