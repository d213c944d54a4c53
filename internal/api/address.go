package api

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"
)

// Proxies are the peers whose X-Forwarded-For counts.
type Proxies []netip.Prefix

// UnmarshalText adds a comma-separated list of addresses, CIDR ranges, "loopback" and "none".
func (p *Proxies) UnmarshalText(list []byte) error {
	for entry := range strings.SplitSeq(string(list), ",") {
		entry = strings.TrimSpace(entry)
		if prefix, err := netip.ParsePrefix(entry); err == nil {
			*p = append(*p, prefix)
		} else if address, err := netip.ParseAddr(entry); err == nil {
			*p = append(*p, netip.PrefixFrom(address.Unmap(), address.Unmap().BitLen()))
		} else if entry == "loopback" {
			*p = append(*p, netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128"))
		} else if entry != "none" && entry != "" {
			return fmt.Errorf("%q is not an address, a CIDR range, loopback or none", entry)
		}
	}
	return nil
}

func (p Proxies) contain(address netip.Addr) bool {
	return slices.ContainsFunc(p, func(prefix netip.Prefix) bool { return prefix.Contains(address.Unmap()) })
}

// client walks X-Forwarded-For from its end, for as long as the hop that wrote the entry is trusted.
func (p Proxies) client(peer netip.Addr, forwardedFor [][]byte) netip.Addr {
	for _, header := range slices.Backward(forwardedFor) {
		for _, entry := range slices.Backward(strings.Split(string(header), ",")) {
			address, ok := parseForwarded(strings.TrimSpace(entry))
			if !p.contain(peer) || !ok {
				return peer
			}
			peer = address
		}
	}
	return peer
}

// Some load balancers add the client's port.
func parseForwarded(entry string) (netip.Addr, bool) {
	if withPort, err := netip.ParseAddrPort(entry); err == nil {
		return withPort.Addr(), true
	}
	address, err := netip.ParseAddr(entry)
	return address, err == nil
}

// limitKey makes an IPv6 /64 one address, because that is what one home or phone is given.
func limitKey(address netip.Addr) netip.Addr {
	if address = address.Unmap(); address.Is4() {
		return address
	}
	network, _ := address.Prefix(64) // fails only for a length that the address does not have
	return network.Addr()
}

func (s *Server) clientAddress(c *fiber.Ctx) netip.Addr {
	peer, _ := netip.AddrFromSlice(c.Context().RemoteIP())
	return limitKey(s.TrustedProxies.client(peer, c.Request().Header.PeekAll(fiber.HeaderXForwardedFor)))
}
