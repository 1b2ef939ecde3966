package approval

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"
	"encoding/hex"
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
type record struct {
	hash hash.Hash
	// subject names what is being added, for people, and hints has all that was added under each subject. Neither is hashed.
	subject string
	hints   map[string][]byte
	scratch []byte
}

func newRecord(part string, hints map[string][]byte) *record {
	r := &record{hash: sha256.New(), hints: hints}
	r.add(version, part)
	return r
}

func (r *record) add(label string, fields ...string) {
	data := appendCounted(binary.AppendUvarint(r.scratch[:0], uint64(len(fields))), label)
	for _, field := range fields {
		data = appendCounted(data, field)
	}
	r.scratch = data
	r.hash.Write(data)
	if r.subject != "" {
		r.hints[r.subject] = append(r.hints[r.subject], data...)
	}
}

func appendCounted(data []byte, text string) []byte {
	return append(binary.AppendUvarint(data, uint64(len(text))), text...)
}

// about starts a subject.
func (r *record) about(subject string) *record {
	r.subject = subject
	return r
}

// shortened keeps 16 bits of each subject's hash: enough to see a change, and too few to confirm a guess at a file's content.
func shortened(hints map[string][]byte) map[string]string {
	short := make(map[string]string, len(hints))
	for subject, data := range hints {
		sum := sha256.Sum256(data)
		short[subject] = hex.EncodeToString(sum[:2])
	}
	return short
}

func (r *record) sum() string {
	return base32.NewEncoding(alphabet).EncodeToString(r.hash.Sum(nil))[:partLength]
}
