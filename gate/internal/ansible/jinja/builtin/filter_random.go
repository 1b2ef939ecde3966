package builtin

import (
	"crypto/sha512"
	"math/big"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// stepsPerSeed is the price of filling a twister.
const stepsPerSeed = 40

// randomFilters give the same result on every run where they have a seed.
func randomFilters() map[string]*routine {
	return map[string]*routine{
		"random":  define(arranges, "start step ?seed", randomFilter).passing(intact),
		"shuffle": define(arranges, "?seed", shuffle).passing(intact),
	}
}

func (c *call) seeded() *twister {
	seed := c.given("seed")
	// What is drawn from a secret is often a password, which must not be shown.
	if seed == nil || seed.Marks.Secret() || seed.Kind != value.String && !isInteger(seed) {
		c.giveUp()
	}
	c.Step(stepsPerSeed + len(seed.Text)/16)
	if seed.Kind != value.String {
		return newTwister(bigInt(seed))
	}
	sum := sha512.Sum512([]byte(seed.Text))
	return newTwister(new(big.Int).SetBytes(append([]byte(seed.Text), sum[:]...)))
}

func randomFilter(c *call) *Value {
	draws := c.seeded()
	if c.in.Kind == value.Int {
		return c.Mark(c.randomNumber(draws), c.Union(c.in.Marks, c.argumentMarks()))
	}
	if c.in.Kind != value.List && c.in.Kind != value.String || !c.in.Truthy() || c.given("start") != nil || c.given("step") != nil {
		c.giveUp()
	}
	items := c.items(c.in)
	return items[draws.index(len(items))]
}

func (c *call) randomNumber(draws *twister) *Value {
	bound := func(name string, fallback int64) *big.Int {
		if given := c.given(name); given != nil && given.Truthy() {
			return bigInt(c.ofKind(given, value.Int))
		}
		return big.NewInt(fallback)
	}
	start, step := bound("start", 0), bound("step", 1)
	count := c.integerArithmetic("//", c.integerArithmetic("-", start, bigInt(c.in)), step)
	if count.Neg(count).Sign() <= 0 {
		c.fail("has no number to pick")
	}
	c.Step(count.BitLen())
	return value.NewBigInt(c.integerArithmetic("+", start, c.integerArithmetic("*", step, draws.below(count))))
}

func shuffle(c *call) *Value {
	draws := c.seeded()
	if !c.arg("seed").Truthy() || c.in.Kind != value.List && c.in.Kind != value.String {
		c.giveUp()
	}
	items := slices.Clone(c.items(c.in))
	c.Step(len(items))
	for i := len(items) - 1; i > 0; i-- {
		other := draws.index(i + 1)
		items[i], items[other] = items[other], items[i]
	}
	return value.NewList(items...)
}
