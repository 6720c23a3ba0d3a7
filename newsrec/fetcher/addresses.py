"""Decides which IP addresses a fetch may connect to."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Before Python 3.11.10, `is_global` is true for most of this block.
_PROTOCOL_ASSIGNMENTS = ip_network("192.0.0.0/24")


def is_allowed(address: str, private_networks: Iterable[str] = ()) -> bool:
    """Says whether an address is public, or in one of the private networks that are allowed."""
    target = _unwrapped(ip_address(address))
    named = (ip_network(network, strict=False) for network in private_networks)
    return _is_public(target) or any(target in network for network in named)


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        return address.is_global and address in _GLOBAL_UNICAST
    return address.is_global and not address.is_multicast and address not in _PROTOCOL_ASSIGNMENTS


def _unwrapped(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """Returns the IPv4 address that a mapped, 6to4 or NAT64 address leads to, else the address."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address
