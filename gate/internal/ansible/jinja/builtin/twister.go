package builtin

import (
	"math/big"
	"slices"
)

// twister is the Mersenne Twister MT19937, which Python's random module draws from.
type twister struct {
	state [twisterWords]uint32
	next  int
}

const twisterWords = 624

// newTwister seeds from the 32-bit words of a number, lowest first.
func newTwister(seed *big.Int) *twister {
	key := make([]uint32, max(1, (seed.BitLen()+31)/32))
	digits := seed.Bytes()
	slices.Reverse(digits)
	for i, digit := range digits {
		key[i/4] |= uint32(digit) << (8 * (i % 4))
	}
	t := &twister{next: twisterWords}
	s := &t.state
	spread := func(i int) uint32 { return s[i-1] ^ s[i-1]>>30 }
	s[0] = 19650218
	for i := 1; i < twisterWords; i++ {
		s[i] = 1812433253*spread(i) + uint32(i)
	}
	at := 1
	advance := func() {
		if at++; at == twisterWords {
			s[0], at = s[twisterWords-1], 1
		}
	}
	for round := range max(twisterWords, len(key)) {
		word := round % len(key)
		s[at] = s[at] ^ spread(at)*1664525 + key[word] + uint32(word)
		advance()
	}
	for range twisterWords - 1 {
		s[at] = s[at] ^ spread(at)*1566083941 - uint32(at)
		advance()
	}
	s[0] = 1 << 31
	return t
}

func (t *twister) word() uint32 {
	s := &t.state
	i := t.next % twisterWords
	joined := s[i]&(1<<31) | s[(i+1)%twisterWords]&(1<<31-1)
	s[i] = s[(i+397)%twisterWords] ^ joined>>1 ^ joined&1*0x9908b0df
	t.next = i + 1
	word := s[i] ^ s[i]>>11
	word ^= word << 7 & 0x9d2c5680
	word ^= word << 15 & 0xefc60000
	return word ^ word>>18
}

// below draws as many bits as the positive limit has, until they make a smaller number.
func (t *twister) below(limit *big.Int) *big.Int {
	for size := limit.BitLen(); ; {
		drawn := new(big.Int)
		for have := 0; have < size; have += 32 {
			word := big.NewInt(int64(t.word() >> max(0, have+32-size)))
			drawn.Or(drawn, word.Lsh(word, uint(have)))
		}
		if drawn.Cmp(limit) < 0 {
			return drawn
		}
	}
}

func (t *twister) index(count int) int { return int(t.below(big.NewInt(int64(count))).Int64()) }
