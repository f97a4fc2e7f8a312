"""What the window costs while nobody touches it, once every view has been visited."""

import time
from pathlib import Path

from driving import opened, pages, settle, turn_to
from PySide6.QtCore import QEventLoop, QTimer
from rows import Row

SECONDS = 5


def rows(models, sizes, seed):
    with opened() as window:
        for page in [*pages(window), "Overview"]:
            turn_to(window, page)
            settle(window)
        for _ in range(2):  # the first lets easing and saving finish
            loop, began = QEventLoop(), time.process_time()
            QTimer.singleShot(1000 * SECONDS, loop.quit)
            loop.exec()
        share = 100 * (time.process_time() - began) / SECONDS
        yield Row("Idle: processor", "after every view", share, 0.1, "%", at_most=True)
        status = Path("/proc/self/status").read_text()  # Linux only
        resident = int(status.partition("VmRSS:")[2].split()[0]) / 1000
        yield Row("Idle: memory", "after every view", resident, 300, " MB", at_most=True)
