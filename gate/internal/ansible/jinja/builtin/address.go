package builtin

import (
	"math/big"
	"net"
	"net/netip"
	"strconv"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// address is an IP address within its network. A bare one was written without a prefix length.
type address struct {
	netip.Prefix
	bare    bool
	written string
}

// parseAddress is false for what is surely no address. It gives up on the spellings that netaddr takes
// in some versions or uses only, such as a number, "10.1" or "010.0.0.1".
func (c *call) parseAddress(v *Value) (address, bool) {
	if v.Kind == value.Null || v.Kind == value.Bool {
		return address{}, false
	}
	if v.Kind != value.String {
		c.giveUp()
	}
	c.Step(4)
	host, length, hasLength := strings.Cut(v.Text, "/")
	ip, err := netip.ParseAddr(host)
	if err != nil {
		if mayBeAddress(host) {
			c.giveUp()
		}
		return address{}, false
	}
	bits := ip.BitLen()
	if hasLength {
		bits = c.prefixLength(length, ip)
	}
	// Python writes some addresses of ::/80 with dots.
	if ip.Zone() != "" || ip.Is6() && number(ip).BitLen() > 16 && number(ip).BitLen() <= 48 {
		c.giveUp()
	}
	return address{netip.PrefixFrom(ip, bits), !hasLength, v.Text}, bits <= ip.BitLen()
}

// mayBeAddress is false for a host's name, a URL or a word, and for four numbers that are too large.
func mayBeAddress(text string) bool {
	if text == "" || strings.ContainsAny(text, "[]") {
		return false
	}
	octets, tooLarge := strings.Split(text, "."), false
	for _, octet := range octets {
		n, err := strconv.Atoi(octet)
		tooLarge = tooLarge || err == nil && n > 255 && octet[0] != '0'
	}
	if len(octets) == net.IPv4len && tooLarge || strings.Count(text, ":") == 1 {
		return false
	}
	return strings.ContainsAny(text[:1], digitCharacters+" \t\n+-") && !strings.ContainsAny(text, "ghijklmnopqrstuvwyz") ||
		strings.Contains(text, ":") || text[0] >= 0x80
}

func (c *call) prefixLength(text string, of netip.Addr) int {
	if bits, err := strconv.Atoi(text); err == nil && bits >= 0 && strconv.Itoa(bits) == text {
		return bits
	}
	mask, err := netip.ParseAddr(text)
	bits, size := net.IPMask(mask.AsSlice()).Size()
	if err != nil || size != of.BitLen() {
		c.giveUp()
	}
	return bits
}

// address is parseAddress for a filter that fails, or answers oddly, on anything else.
func (c *call) address(v *Value) address {
	parsed, ok := c.parseAddress(v)
	if !ok {
		c.giveUp()
	}
	return parsed
}

func number(ip netip.Addr) *big.Int { return new(big.Int).SetBytes(ip.AsSlice()) }

func powerOfTwo(exponent int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(exponent)) }

// offset is the address that lies some way past ip. It gives up outside the range of ip's version.
func (c *call) offset(ip netip.Addr, by *big.Int) netip.Addr {
	sum := new(big.Int).Add(number(ip), by)
	if sum.Sign() < 0 || sum.BitLen() > ip.BitLen() || ip.Is6() && sum.BitLen() <= 48 {
		c.giveUp()
	}
	moved, _ := netip.AddrFromSlice(sum.FillBytes(ip.AsSlice()))
	return moved
}

func (a address) hostBits() int       { return a.Addr().BitLen() - a.Bits() }
func (a address) size() *big.Int      { return powerOfTwo(a.hostBits()) }
func (a address) network() netip.Addr { return a.Masked().Addr() }
func (a address) startsNetwork() bool { return a.hostBits() > 0 && a.Addr() == a.network() }

func (a address) netmask() netip.Addr {
	mask, _ := netip.AddrFromSlice(net.CIDRMask(a.Bits(), a.Addr().BitLen()))
	return mask
}

// last is the network's highest address.
func (a address) last() netip.Addr {
	octets := a.Addr().AsSlice()
	for i, mask := range a.netmask().AsSlice() {
		octets[i] |= ^mask
	}
	last, _ := netip.AddrFromSlice(octets)
	return last
}

// usable leaves out the ends of a network of more than two addresses.
func (a address) usable() (first, last netip.Addr) {
	if a.hostBits() > 1 {
		return a.network().Next(), a.last().Prev()
	}
	return a.network(), a.last()
}

func (a address) isUsable(ip netip.Addr) bool {
	first, last := a.usable()
	return first.Compare(ip) <= 0 && ip.Compare(last) <= 0
}

func (a address) covers(other address) bool {
	return a.Bits() <= other.Bits() && a.Contains(other.Addr())
}

// with writes another address of the same network.
func (a address) with(ip netip.Addr) string { return netip.PrefixFrom(ip, a.Bits()).String() }

// usual is the address as netaddr writes it.
func (a address) usual() string {
	if a.bare {
		return a.Addr().String()
	}
	return a.String()
}
