"""Keeps Numba's disk cache sound and small.

Numba loads whatever it finds, and damaged machine code can crash the process. So each kernel's files have a
checksum, written once they are whole, and are used only if they match it.
"""

import hashlib
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

MOST_KERNELS = 128


@dataclass(frozen=True)
class CachedKernel:
    """The files of one kernel. Numba names them `MODULE.NAME-LINE.*`."""

    folder: Path
    engine: str  # a digest of our own source
    variant: str  # a digest of everything else that decides the machine code

    @property
    def name(self) -> str:
        return f"kernel_{self.engine}_{self.variant}"

    def is_whole(self) -> bool:
        try:
            return self._checksum_file.read_bytes() == self._checksum()
        except OSError:
            return False

    def delete(self) -> None:
        _delete(self._files())

    def record_use(self) -> None:
        """Write the checksum, and delete the kernels of other engines and those unused for longest."""
        with suppress(OSError):  # The cache only saves time, and another process may be pruning it too.
            if self.is_whole():
                self._checksum_file.touch()  # Quitting in the middle of a write would leave it empty.
            elif self._files():
                self._checksum_file.write_bytes(self._checksum())
            kernels = defaultdict(list)
            for file in self.folder.glob("kernels.kernel_*"):
                kernels[file.name.partition("-")[0]].append(file)
            current = [name for name in kernels if f"_{self.engine}_" in name]
            current.sort(key=lambda name: max(file.stat().st_mtime for file in kernels[name]))
            for name in kernels.keys() - current[-MOST_KERNELS:]:
                _delete(kernels[name])

    @property
    def _checksum_file(self) -> Path:
        return self.folder / f"kernels.{self.name}-files.sha256"

    def _files(self) -> list[Path]:
        return sorted(self.folder.glob(f"kernels.{self.name}-*.nb[ic]"))

    def _checksum(self) -> bytes:
        return hashlib.sha256(b"".join(file.read_bytes() for file in self._files())).hexdigest().encode()


def _delete(files: list[Path]) -> None:
    for file in files:
        file.unlink(missing_ok=True)
