package builtin

import (
	"fmt"
	"math/big"
	"net/netip"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// addressFilters are those of ansible.utils.
func addressFilters() map[string]*routine {
	query := func(bits int) *routine {
		return define(cuts, "query", func(c *call) *Value { return c.eachAddress(func(v *Value) *Value { return c.addressQuery(v, bits) }) })
	}
	filters := map[string]*routine{}
	for name, filter := range map[string]*routine{
		"ipaddr": query(0), "ipv4": query(32), "ipv6": query(128),
		"ipwrap":              define(cuts, "", ipwrap),
		"ipmath":              define(transforms, "amount", ipmath),
		"ipsubnet":            define(transforms, "query index", ipsubnet),
		"nthhost":             define(transforms, "query", nthHost),
		"next_nth_usable":     define(transforms, "offset", func(c *call) *Value { return c.nthUsable(1) }),
		"previous_nth_usable": define(transforms, "offset", func(c *call) *Value { return c.nthUsable(-1) }),
		"network_in_network": define(judges, "test", func(c *call) *Value {
			outer, inner := c.sameVersion(c.in, c.required("test"))
			return value.NewBool(outer.covers(inner))
		}),
		"network_in_usable": define(judges, "test", func(c *call) *Value {
			outer, inner := c.sameVersion(c.in, c.required("test"))
			return value.NewBool(outer.isUsable(inner.network()) && outer.isUsable(inner.last()))
		}),
	} {
		filters["ansible.utils."+name] = filter
	}
	return filters
}

// eachAddress answers for the input or, if that is a list, keeps those answers for its elements that are true.
func (c *call) eachAddress(answer func(*Value) *Value) *Value {
	asked := c.argumentMarks()
	if len(c.bound) > 0 && c.bound[0] != nil && wholeNumber(c.bound[0]) == nil {
		// A query by name only chooses a part of the address.
		asked = decided(asked)
	}
	marked := func(v *Value) *Value {
		result := answer(v)
		if result.Kind == value.Null || result.Kind == value.Bool {
			return c.Chosen(result, c.Union(v.Marks, asked))
		}
		return c.Mark(result, c.Union(v.Marks, asked))
	}
	if c.in.Kind == value.Null || c.in.Kind == value.Bool {
		// Versions of the collection differ on these.
		c.giveUp()
	}
	if c.in.Kind != value.List {
		return marked(c.in)
	}
	kept := value.NewList()
	for _, item := range c.in.Items {
		if result := marked(item); result.Truthy() {
			kept.Items = append(kept.Items, result)
		}
	}
	return kept
}

func ipwrap(c *call) *Value {
	wrap := func(v *Value) *Value {
		if a, ok := c.parseAddress(v); ok && a.Addr().Is6() {
			return c.Mark(a.wrapped(), v.Marks)
		} else if ok && a.usual() != v.Text {
			c.giveUp()
		}
		return v
	}
	if c.in.Kind != value.List {
		return c.eachAddress(wrap)
	}
	wrapped := value.NewList()
	for _, item := range c.in.Items {
		wrapped.Items = append(wrapped.Items, wrap(item))
	}
	return wrapped
}

func (a address) wrapped() *Value {
	if a.bare {
		return value.NewString(fmt.Sprintf("[%s]", a.Addr()))
	}
	return value.NewString(fmt.Sprintf("[%s]/%d", a.Addr(), a.Bits()))
}

func ipmath(c *call) *Value {
	return spelt(c.offset(c.address(c.in).Addr(), bigInt(c.ofKind(c.required("amount"), value.Int))))
}

func spelt(v fmt.Stringer) *Value { return value.NewString(v.String()) }

// wholeNumber reads an argument that may be written as text. It is nil for any other.
func wholeNumber(v *Value) *big.Int {
	if v.Kind == value.String && strings.Trim(v.Text, digitCharacters+"-") == "" {
		v = parseInt(v.Text, 10)
	}
	if v == nil || v.Kind != value.Int {
		return nil
	}
	return bigInt(v)
}

// fromStart turns an index that may count from the end into one that does not. It is nil if there is no such element.
func fromStart(index, count *big.Int) *big.Int {
	if index.Sign() < 0 {
		index = new(big.Int).Add(index, count)
	}
	if index.Sign() < 0 || index.Cmp(count) >= 0 {
		return nil
	}
	return index
}

func nthHost(c *call) *Value {
	a, index := c.address(c.in), wholeNumber(c.required("query"))
	if index == nil || fromStart(index, a.size()) == nil || !c.arg("query").Truthy() {
		c.giveUp()
	}
	return spelt(c.offset(a.network(), fromStart(index, a.size())))
}

func (c *call) nthUsable(direction int64) *Value {
	a, steps := c.address(c.in), bigInt(c.ofKind(c.required("offset"), value.Int))
	ip := c.offset(a.Addr(), new(big.Int).Mul(steps, big.NewInt(direction)))
	if a.hostBits() == 0 || !a.isUsable(ip) {
		return value.NewNull()
	}
	return spelt(ip)
}

func (c *call) sameVersion(one, other *Value) (a, b address) {
	if a, b = c.address(one), c.address(other); a.Addr().Is4() != b.Addr().Is4() || a.hostBits() <= 1 {
		c.giveUp()
	}
	return a, b
}

func ipsubnet(c *call) *Value {
	a := c.address(c.in)
	if c.arg("query") == nil {
		return spelt(a.Masked())
	}
	length := wholeNumber(c.arg("query"))
	if length == nil || length.Sign() <= 0 || length.Cmp(big.NewInt(int64(a.Addr().BitLen()))) > 0 {
		c.giveUp()
	}
	bits := int(length.Int64())
	if !a.startsNetwork() || bits < a.Bits() {
		c.giveUp()
	}
	count := powerOfTwo(bits - a.Bits())
	if c.arg("index") == nil {
		return spelt(count)
	}
	index := wholeNumber(c.arg("index"))
	if index == nil || fromStart(index, count) == nil {
		c.giveUp()
	}
	distance := new(big.Int).Lsh(fromStart(index, count), uint(a.Addr().BitLen()-bits))
	return spelt(netip.PrefixFrom(c.offset(a.network(), distance), bits))
}
