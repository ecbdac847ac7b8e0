"""Where other devices can reach this computer, and whether any has. Nothing here sends anything."""

import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Interface, ip_address, ip_network
from pathlib import Path

import psutil

# How the names of virtual machines' cards and of VPNs start.
VIRTUAL = (
    *("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vmware", "vbox", "virtualbox"),
    *("utun", "tun", "tap", "ppp", "wg", "proton", "pvpn", "tailscale"),
)
FRESH_SECONDS = 5

other_device_seen = threading.Event()


def local_addresses() -> dict[str, str]:
    """This computer's IPv4 addresses, each with its card's name. The likeliest for a class comes first."""
    return _addresses_at(time.monotonic() // FRESH_SECONDS)


def is_this_computer(address: str) -> bool:
    return address.startswith("127.") or address == "::1" or address in local_addresses()


def arriving_from(address: str) -> str:
    """Notes a caller, and gives the name that rate limits count it by. One IPv6 line has a whole /64."""
    if not other_device_seen.is_set() and not is_this_computer(address):
        other_device_seen.set()
    with suppress(ValueError):
        parsed = ip_address(address)
        if parsed.version == 6 and not parsed.is_loopback:
            return str(parsed.ipv4_mapped or ip_network((parsed, 64), strict=False))
    return address


def gateways_in(netstat_output: str) -> list[IPv4Address]:
    """The default routes' gateways, from the table that macOS or Windows prints."""
    row = r"^ *(?:default|0\.0\.0\.0 +0\.0\.0\.0) +(\d+\.\d+\.\d+\.\d+)"
    return [IPv4Address(found) for found in re.findall(row, netstat_output, re.MULTILINE)]


@lru_cache(maxsize=1)
def _addresses_at(moment: float) -> dict[str, str]:
    running = {name for name, card in psutil.net_if_stats().items() if card.isup}
    cards = {
        IPv4Interface(f"{entry.address}/{entry.netmask or 32}"): name
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in running and entry.family == socket.AF_INET
    }
    gateways = _default_gateways()

    def rank(card: IPv4Interface) -> tuple[bool, bool]:
        """A VPN often has a default route too, but the class is not behind it."""
        is_virtual = cards[card].lower().startswith(VIRTUAL)
        return is_virtual, not any(gateway in card.network for gateway in gateways)

    usable = [card for card in cards if not (card.ip.is_loopback or card.ip.is_link_local)]
    return {str(card.ip): cards[card] for card in sorted(usable, key=rank)}


def _default_gateways() -> list[IPv4Address]:
    try:
        if sys.platform != "linux":
            table = subprocess.run(["netstat", "-rn"], capture_output=True, timeout=3).stdout
            return gateways_in(table.decode(errors="replace"))
        rows = [line.split() for line in Path("/proc/net/route").read_text().splitlines()[1:]]
    except (OSError, subprocess.TimeoutExpired):  # the host can still choose on the console
        return []
    return [
        IPv4Address(socket.ntohl(int(gateway, 16)))
        for _card, destination, gateway, *_others in rows
        if destination == "00000000"
    ]
