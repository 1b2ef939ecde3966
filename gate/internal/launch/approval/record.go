package approval

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"
	"hash"
)

const (
	// alphabet survives Markdown, shells and a change of case.
	alphabet = "abcdefghijklmnopqrstuvwxyz234567"
	// partLength is 160 bits. A proposer chooses both what is approved and what is run, and so needs only
	// a collision, which takes 2^80 steps.
	partLength = 32
)

// record hashes a sequence of lists of strings. Each is counted, so no two sequences give the same bytes.
type record struct{ hash hash.Hash }

func newRecord(part string) *record {
	r := &record{sha256.New()}
	r.add(version, part)
	return r
}

func (r *record) add(label string, fields ...string) {
	data := binary.AppendUvarint(nil, uint64(len(fields)))
	for _, field := range append([]string{label}, fields...) {
		data = append(binary.AppendUvarint(data, uint64(len(field))), field...)
	}
	r.hash.Write(data)
}

func (r *record) sum() string {
	return base32.NewEncoding(alphabet).EncodeToString(r.hash.Sum(nil))[:partLength]
}
