"""Groups clients' addresses into networks, since one client may hold many addresses."""

import re
from ipaddress import IPv4Network, IPv6Address, IPv6Network, ip_address

_WITH_PORT = re.compile(r"\[(.*)\](?::\d+)?|([^:]*):\d+")  # as some proxies forward it


def network_of(address: str, *, ipv4_bits: int, ipv6_bits: int) -> str:
    """Returns the network of that many bits that holds an address. Other text is unchanged."""
    if found := _WITH_PORT.fullmatch(address):
        address = found[1] or found[2] or ""
    try:
        parsed = ip_address(address)
    except ValueError:
        return address
    if isinstance(parsed, IPv6Address):
        # Whoever has an IPv4 address also has the IPv6 addresses that tunnels make from it.
        inner = parsed.ipv4_mapped or parsed.sixtofour or (parsed.teredo and parsed.teredo[1])
        if not inner:
            return str(IPv6Network((int(parsed), ipv6_bits), strict=False))
        parsed = inner
    return str(IPv4Network((int(parsed), ipv4_bits), strict=False))
