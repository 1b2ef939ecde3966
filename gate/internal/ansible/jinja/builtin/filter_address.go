package builtin

import (
	"cmp"
	"math/big"
	"net"
	"net/netip"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// addressFilters answers the commonest questions of ansible.utils, about addresses in their usual spelling.
func addressFilters() map[string]*routine {
	query := func(bits int) *routine {
		return define(transforms, "?query", func(c *call) *Value { return c.addressQuery(bits) })
	}
	return map[string]*routine{
		"ansible.utils.ipaddr": query(0), "ansible.utils.ipv4": query(32), "ansible.utils.ipv6": query(128),
		"ansible.utils.ipwrap": define(transforms, "", ipwrap),
		"ansible.utils.ipmath": define(transforms, "amount", ipmath),
	}
}

// address reads the input as an address, with or without a prefix length. It gives up on anything else.
func (c *call) address() netip.Prefix {
	prefix, err := netip.ParsePrefix(c.in.Text)
	if address, bare := netip.ParseAddr(c.in.Text); bare == nil {
		prefix, err = netip.PrefixFrom(address, address.BitLen()), nil
	}
	if err != nil || c.in.Kind != value.String || prefix.Addr().Is4In6() || !strings.HasPrefix(prefix.String(), c.in.Text) {
		c.giveUp()
	}
	return prefix
}

func (c *call) addressQuery(bits int) *Value {
	prefix := c.address()
	address := prefix.Addr()
	if bits != 0 && bits != address.BitLen() {
		return value.NewBool(false)
	}
	switch query := c.Str(cmp.Or(c.given("query"), value.NewString(""))).Text; {
	case query == "":
		return c.in
	case query == "prefix":
		return newInt(prefix.Bits())
	case query == "network":
		return value.NewString(prefix.Masked().Addr().String())
	case query == "subnet":
		return value.NewString(prefix.Masked().String())
	case query == "netmask":
		return value.NewString(net.IP(net.CIDRMask(prefix.Bits(), address.BitLen())).String())
	case query != "address" || !prefix.IsSingleIP() && prefix == prefix.Masked():
		c.giveUp()
	}
	return value.NewString(address.String())
}

func ipwrap(c *call) *Value {
	if c.in.Kind == value.String && !strings.Contains(c.in.Text, ":") && strings.Trim(c.in.Text, digitCharacters+"./") != "" {
		return c.in
	}
	if c.address().Addr().Is4() {
		return c.in
	}
	if strings.Contains(c.in.Text, "/") {
		c.giveUp()
	}
	return value.NewString("[" + c.in.Text + "]")
}

func ipmath(c *call) *Value {
	start := c.address().Addr().AsSlice()
	sum := new(big.Int).Add(new(big.Int).SetBytes(start), bigInt(c.ofKind(c.required("amount"), value.Int)))
	if sum.Sign() < 0 || sum.BitLen() > 8*len(start) || len(start) > net.IPv4len && sum.BitLen() <= 48 {
		c.giveUp()
	}
	return value.NewString(net.IP(sum.FillBytes(start)).String())
}
