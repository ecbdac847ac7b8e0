"""Where other devices can reach this computer."""

import socket

import psutil

VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vmware", "vbox", "virtualbox", "utun", "tun")


def local_addresses() -> list[str]:
    """This computer's IPv4 addresses, those of a likely home or school network first. Nothing is sent."""
    running = {name for name, card in psutil.net_if_stats().items() if card.isup}
    found = [
        (name.lower().startswith(VIRTUAL), not entry.address.startswith(("192.168.", "10.")), entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in running
        and entry.family == socket.AF_INET
        and not entry.address.startswith(("127.", "169.254."))
    ]
    return [address for *_rank, address in sorted(found)]
