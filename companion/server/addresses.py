"""What phones can call this computer, read from its network adapters. No packet is sent to find out."""

import re
import socket
from ipaddress import IPv4Address, IPv4Network

import ifaddr

# Containers, virtual machines and VPNs have addresses too, which a phone on the Wi-Fi cannot reach.
_VIRTUAL = re.compile(
    r"^(docker|br-|veth|virbr|lxc|lxd|vmnet|vbox|bridge|tun|utun|tap|wg|zt)|virtual|vmware|tailscale|vpn",
    re.I,
)
_HOME_NETWORKS = [IPv4Network(network) for network in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]


def own_addresses() -> list[str]:
    """This computer's IPv4 addresses, the likeliest to be on the home network first."""
    found = [
        (bool(_VIRTUAL.search(adapter.nice_name)), IPv4Address(entry.ip))
        for adapter in ifaddr.get_adapters()
        for entry in adapter.ips
        if isinstance(entry.ip, str)
    ]
    found.sort(key=lambda pair: (pair[0], [pair[1] not in network for network in _HOME_NETWORKS]))
    return [str(address) for _, address in found if not address.is_loopback and not address.is_link_local]


def local_names() -> list[str]:
    """The name that phones find by multicast DNS, if this computer's name can be one."""
    name = socket.gethostname().partition(".")[0].lower()
    return [f"{name}.local"] if re.fullmatch(r"[a-z0-9-]{1,63}", name) else []
