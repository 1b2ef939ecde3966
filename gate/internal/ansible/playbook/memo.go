package playbook

import "sync"

// memo computes each key's result once, and is safe for concurrent use.
type memo[T any] struct {
	mutex   sync.Mutex
	results map[string]func() (T, error)
}

func (m *memo[T]) get(key string, compute func() (T, error)) (T, error) {
	m.mutex.Lock()
	result, ok := m.results[key]
	if !ok {
		if m.results == nil {
			m.results = map[string]func() (T, error){}
		}
		result = sync.OnceValues(compute)
		m.results[key] = result
	}
	m.mutex.Unlock()
	return result()
}
