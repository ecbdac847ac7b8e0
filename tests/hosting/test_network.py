"""The address on the local network, among network cards that the test makes in namespaces of its own."""

import json
import shutil
import subprocess
import sys

from core.classroom import rooms
from core.commands.rooms import ChooseAddress, Join, MakeRoom
from core.hosting.network import gateways_in
from tests.programs import last_word_after, need, running, wait_for
from tests.server import ROOT
from tests.wire import Tab, text_of

POST = """import sys, urllib.request as web
direct = web.build_opener(web.ProxyHandler({}))
print(direct.open(sys.argv[1], sys.stdin.buffer.read(), 30).read().decode())"""
# A phone's hotspot, a virtual machine's card with an ordinary name, and a VPN whose route comes first.
LAPTOP = """link set lo up
link add wlan0 type veth peer name phone netns {phone}
link add ethernet2 type veth peer name proton0
address add 172.20.10.2/28 dev wlan0
address add 192.168.56.1/24 dev ethernet2
address add 10.2.0.2/24 dev proton0
link set wlan0 up
link set ethernet2 up
link set proton0 up
route add default via 172.20.10.1 metric 600
route add default via 10.2.0.1 metric 50"""


def inside(holder):
    return ["nsenter", f"--net=/proc/{holder.pid}/ns/net"]


def run(holder, command, text):
    return subprocess.run(
        [*inside(holder), *command], input=text, text=True, capture_output=True, check=True
    ).stdout


def test_a_phone_joins_by_the_printed_address(database):
    has_tools = all(map(shutil.which, ("ip", "unshare", "nsenter")))
    need(
        has_tools and subprocess.run(["unshare", "-n", "true"]).returncode == 0,
        "NO NAMESPACES: needs root and ip",
    )
    namespace = ["unshare", "-n", "sh", "-c", "echo made; exec sleep 600"]

    def ask(holder, site, tab, address, *commands):
        message = tab.message(address, map(tab.number, commands)) | {"site": site}
        answer = json.loads(
            run(holder, [sys.executable, "-c", POST, f"{site}parts/exchange"], json.dumps(message))
        )
        assert not any(answer["refusals"])
        return text_of(answer["html"])

    with running(namespace) as laptop, running(namespace) as phone:
        assert laptop.stdout.readline() == phone.stdout.readline() == "made\n"
        run(laptop, ["ip", "-batch", "-"], LAPTOP.format(phone=phone.pid))
        run(phone, ["ip", "-batch", "-"], "address add 172.20.10.3/28 dev phone\nlink set phone up")
        wait_for(lambda: "state UP" in run(laptop, ["ip", "link", "show", "wlan0"], ""), 10)
        with running([*inside(laptop), sys.executable, ROOT / "parlour.py", "host"]) as server:
            link = last_word_after("Players on this network", server)
            assert link == "http://172.20.10.2:8501/class"
            wait_for(lambda: ":8501" in run(laptop, ["ss", "-ltn"], ""))
            host, code = Tab(), rooms.new_code()
            console = laptop, "http://127.0.0.1:8501/", host, f"class?room={code}&view=host"
            shown = ask(*console, MakeRoom(room=code, secret=rooms.new_secret()))
            assert f"{link}?room={code}" in shown and "No other device" in shown
            joining = f"class?room={code}", Join(room=code, nickname="Ann")
            assert "You are in" in ask(phone, link.removesuffix("class"), Tab(), *joining)
            shown = ask(*console, ChooseAddress(room=code, address="192.168.56.1"))
            assert f"http://192.168.56.1:8501/class?room={code}" in shown and "Another device has" in shown


def test_gateways_are_read_from_the_tables_of_macos_and_windows():
    mac = "default            link#22            UCSg     utun4\n"
    mac += "default            192.168.1.1        UGScIg   en0"
    windows = "          0.0.0.0          0.0.0.0      172.20.10.1      172.20.10.2     35\r\n"
    windows += "     192.168.56.0    255.255.255.0         On-link      192.168.56.1    281\r\n"
    assert [list(map(str, gateways_in(table))) for table in (mac, windows)] == [
        ["192.168.1.1"],
        ["172.20.10.1"],
    ]


def test_after_the_plain_start_share_says_how_to_go_on(database):
    assert "parlour host --public" in Tab().open("queens?show=share")
