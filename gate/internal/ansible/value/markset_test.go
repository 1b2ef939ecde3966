package value_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// The sizes pass that at which a set stops scanning its marks, and builds a table.
func TestUnionHasEachMarkOnceInTheOrderOfArrival(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []int{3, 60, 700} {
		origins := make([]value.Origin, size)
		var union, want value.Marks
		for range 6 {
			var more value.Marks
			for _, i := range random.Perm(size)[:1+random.IntN(size)] {
				mark := value.Mark{Origin: &origins[i], Via: []value.Via{value.Text, value.Choice}[random.IntN(2)]}
				if more = append(more, mark); !slices.Contains(want, mark) {
					want = append(want, mark)
				}
			}
			if union = union.Union(more); !slices.Equal(union, want) {
				t.Fatalf("of %d origins, the union has %d marks, not %d, or another order", size, len(union), len(want))
			}
		}
	}
}
