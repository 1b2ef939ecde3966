package builtin

import (
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// Function calls range or dict. Any other, such as now, gives an Unknown.
func (r *Run) Function(name string, args Args) *Value {
	result := r.invoke(functions[name], "function", name, value.NewNull(), args)
	if name == "range" && !result.Known() && !HasAlternatives(result) {
		return like(result, inert(result.Marks))
	}
	return result
}

func rangeFunction(c *call) *Value {
	bounds := []int64{0, 0, 1}
	if len(c.rest) == 0 || len(c.rest) > len(bounds) {
		c.fail("takes one to three integers")
	}
	for i, bound := range c.rest {
		if c.integer(bound); bound.Big != nil {
			c.giveUp()
		}
		if len(c.rest) == 1 {
			i = 1
		}
		bounds[i] = smallInt(bound)
	}
	if bounds[2] == 0 {
		c.fail("has a step of zero")
	}
	if (float64(bounds[1])-float64(bounds[0]))/float64(bounds[2]) > float64(source.RangeItems.Max) {
		// Python lists no such range either, where a template only picks a number from it.
		panic(abandoned{kind: value.Unknown, reason: value.PastCap(source.RangeItems)})
	}
	return value.NewList(c.count(bounds[0], bounds[1], bounds[2])...)
}

// count lists the numbers from start up to, but without, stop.
func (c *call) count(start, stop, step int64) (numbers []*Value) {
	c.allocate(int(min(max((float64(stop)-float64(start))/float64(step), 0), 1<<30)))
	for n := start; step > 0 && start <= n && n < stop || step < 0 && start >= n && n > stop; n += step {
		c.tick(1)
		numbers = append(numbers, value.NewInt(n))
	}
	return numbers
}

func dictFunction(c *call) *Value {
	named := value.NewMap(c.named.Clone())
	if c.Weigh(named); len(c.rest) == 0 {
		return named
	}
	first := c.rest[0].Forced()
	if first.Kind != value.Map {
		first = c.Filter("community.general.dict", first, Args{})
	}
	return c.Filter("combine", first, Args{Positional: []*Value{named}})
}
