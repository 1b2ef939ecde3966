package builtin

import (
	"fmt"
	"math/big"
	"net/netip"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// addressQuery answers ipaddr for one value. bits, if set, is the only size of address that counts.
func (c *call) addressQuery(v *Value, bits int) *Value {
	a, ok := c.parseAddress(v)
	if !ok || bits != 0 && bits != a.Addr().BitLen() {
		return value.NewBool(false)
	}
	query := c.arg("query")
	if query == nil || query.Kind == value.String && query.Text == "" {
		return value.NewString(a.usual())
	}
	if index := wholeNumber(query); index != nil {
		return c.addressAt(a, index)
	}
	if query.Kind != value.String {
		c.giveUp()
	}
	for _, ask := range []func(address, string) *Value{c.partOfAddress, c.partOfNetwork, c.usableOfNetwork, c.addressOfClass} {
		if answer := ask(a, query.Text); answer != nil {
			return answer
		}
	}
	return textIf(c.address(query).covers(a), a.written)
}

func textIf(holds bool, text string) *Value {
	if !holds {
		return value.NewNull()
	}
	return value.NewString(text)
}

func (c *call) addressAt(a address, index *big.Int) *Value {
	switch index = fromStart(index, a.size()); {
	case a.hostBits() == 0:
		return value.NewString(a.usual())
	case index == nil:
		return value.NewBool(false)
	}
	return value.NewString(a.with(c.offset(a.network(), index)))
}

func (c *call) partOfAddress(a address, query string) *Value {
	isEnd := a.hostBits() > 1 && (a.Addr() == a.network() || a.Addr() == a.last())
	isHost := a.hostBits() <= 1 || !a.startsNetwork()
	switch query {
	case "address", "ip":
		return textIf(isHost || a.Addr().Is6(), a.Addr().String())
	case "address/prefix", "host/prefix", "gateway", "hostnet", "router":
		if isEnd {
			return value.NewBool(false)
		}
		return spelt(a)
	case "host":
		return textIf(isHost, a.String())
	case "ip/prefix":
		return textIf(isHost && a.hostBits() > 0, a.String())
	case "ip_netmask":
		return textIf(isHost && a.hostBits() > 0, fmt.Sprint(a.Addr(), " ", a.netmask()))
	case "cidr":
		return spelt(a)
	case "bool":
		return value.NewBool(true)
	case "type":
		if a.startsNetwork() {
			return value.NewString("network")
		}
		return value.NewString("address")
	case "version":
		return newInt(map[bool]int{true: 4, false: 6}[a.Addr().Is4()])
	case "int":
		if a.bare {
			return value.NewBigInt(number(a.Addr()))
		}
		return value.NewString(fmt.Sprint(number(a.Addr()), "/", a.Bits()))
	case "revdns":
		return value.NewString(reverseName(a.Addr()))
	case "wrap":
		if a.Addr().Is6() {
			return a.wrapped()
		}
		return value.NewString(a.written)
	}
	return nil
}

func reverseName(ip netip.Addr) string {
	labels, zone := strings.Split(ip.String(), "."), ".in-addr.arpa."
	if ip.Is6() {
		labels, zone = strings.Split(fmt.Sprintf("%x", ip.AsSlice()), ""), ".ip6.arpa."
	}
	slices.Reverse(labels)
	return strings.Join(labels, ".") + zone
}

func (c *call) partOfNetwork(a address, query string) *Value {
	switch query {
	case "prefix":
		return newInt(a.Bits())
	case "size":
		return value.NewBigInt(a.size())
	case "network", "network_id":
		return spelt(a.network())
	case "subnet", "network/prefix":
		return spelt(a.Masked())
	case "net":
		return textIf(a.startsNetwork(), a.String())
	case "netmask":
		return spelt(a.netmask())
	case "network_netmask":
		return value.NewString(fmt.Sprint(a.network(), " ", a.netmask()))
	case "hostmask", "wildcard":
		zero := netip.PrefixFrom(a.Addr(), 0).Masked().Addr()
		return spelt(c.offset(zero, new(big.Int).Sub(a.size(), big.NewInt(1))))
	case "broadcast":
		return textIf(a.hostBits() > 1, a.last().String())
	}
	return nil
}

func (c *call) usableOfNetwork(a address, query string) *Value {
	if !strings.HasSuffix(query, "_usable") {
		return nil
	}
	if a.hostBits() == 0 || a.network().IsUnspecified() {
		c.giveUp()
	}
	switch first, last := a.usable(); query {
	case "first_usable":
		return spelt(first)
	case "last_usable":
		return spelt(last)
	case "range_usable":
		return value.NewString(fmt.Sprint(first, "-", last))
	case "size_usable":
		return value.NewBigInt(new(big.Int).Sub(number(last), new(big.Int).Sub(number(first), big.NewInt(1))))
	case "next_usable":
		return textIf(a.isUsable(a.Addr().Next()), a.Addr().Next().String())
	case "previous_usable":
		return textIf(a.isUsable(a.Addr().Prev()), a.Addr().Prev().String())
	}
	return nil
}

// specialRanges are those that versions of netaddr class differently.
var specialRanges = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("192.0.0.0/16"),
	netip.MustParsePrefix("192.88.99.0/24"), netip.MustParsePrefix("198.18.0.0/15"), netip.MustParsePrefix("198.51.100.0/24"),
	netip.MustParsePrefix("203.0.113.0/24"), netip.MustParsePrefix("224.0.0.0/3"), netip.MustParsePrefix("2001::/23"),
	netip.MustParsePrefix("2001:db8::/32"), netip.MustParsePrefix("2002::/16"), netip.MustParsePrefix("::/3"),
	netip.MustParsePrefix("fec0::/10"),
}

func (c *call) addressOfClass(a address, query string) *Value {
	// A network is of a class only if all of it is, so one that is partly so is left alone.
	is := func(class func(netip.Addr) bool) *Value {
		if class(a.network()) != class(a.last()) || a.Bits() < 7 {
			c.giveUp()
		}
		return textIf(class(a.Addr()), a.written)
	}
	switch query {
	case "loopback", "lo":
		return is(netip.Addr.IsLoopback)
	case "multicast":
		return is(netip.Addr.IsMulticast)
	case "link-local":
		return is(netip.Addr.IsLinkLocalUnicast)
	case "private", "public":
		if !a.Addr().IsGlobalUnicast() || slices.ContainsFunc(specialRanges, a.Overlaps) || looksLikeMask(a.Addr()) {
			c.giveUp()
		}
		return is(func(ip netip.Addr) bool { return ip.IsPrivate() == (query == "private") })
	}
	return nil
}

// looksLikeMask is true of ones followed by zeros, and of the reverse. Such an address is never public.
func looksLikeMask(ip netip.Addr) bool {
	bits := fmt.Sprintf("%0*b", ip.BitLen(), number(ip))
	return !strings.Contains(bits, "01") || !strings.Contains(bits, "10")
}
