package landing

import (
	"strings"
	"testing"
)

// FuzzWords checks that an address or a path is listed under the name that a stretch in its place has.
func FuzzWords(f *testing.F) {
	f.Add("backend = db.example.net\ncache=10.0.0.7:6379 '/srv/store'\r\n", uint(10), uint(4))
	f.Add("mirrors: [https://a.example.org/x?y=z, localhost]", uint(0), uint(49))
	f.Add("store\r/srv/a", uint(6), uint(6))
	f.Add("- name: DB_USER\n  value: 'a=b=root' {host, \"db\"}", uint(30), uint(4))
	f.Add("[tls]\na:\n  - user: {b: [1], name: root}", uint(34), uint(4))
	f.Fuzz(func(t *testing.T, text string, start, length uint) {
		from := int(start % uint(len(text)+1))
		stretch := Stretch{text, from, from + int(length%uint(len(text)-from+1))}
		if name, at := stretch.Name(); !strings.HasPrefix(stretch.before()[at:], name) {
			t.Errorf("the name %q is not at %d, before the stretch in %+v", name, at, stretch)
		}
		for key := range strings.SplitSeq(keyOf(stretch), ".") {
			if !strings.Contains(stretch.before(), key) {
				t.Errorf("the key %q is not before the stretch in %+v", key, stretch)
			}
		}
		for name, word := range AddressesAndPaths(text) {
			if !strings.Contains(text, word) || !strings.Contains(word, stretch.InPlaceOf(word)) {
				t.Errorf("%q is no word of %+v", word, stretch)
			}
			if !isUnder(name, word, text) {
				t.Errorf("no stretch %q of %q has the name %q", word, text, name)
			}
		}
	})
}

func isUnder(name, word, text string) bool {
	for start := range len(text) {
		if !strings.HasPrefix(text[start:], word) {
			continue
		}
		if own, _ := (Stretch{text, start, start + len(word)}).Name(); own == name {
			return true
		}
	}
	return false
}
