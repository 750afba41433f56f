"""Build the installer for Windows, in dist/. It is built on Debian or Ubuntu.

python3 scripts/build_installer.py
"""

import argparse
import shutil

import supported_python  # noqa: F401

# isort: split
from launching import Problem, run_script, tell

# isort: split
from installer import application, launchers, libraries, licences, packing
from windows import runtime
from workbench import __version__

_LARGEST_MB = 250


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    if not all(map(shutil.which, ("makensis", launchers.COMPILER, libraries.READER))):
        raise Problem("The build needs NSIS and MinGW: sudo apt-get install nsis gcc-mingw-w64-x86-64-win32")
    folder, installer = runtime.WORK / "application", packing.output(__version__)
    tell("Assembling the application.")
    application.assemble(folder, __version__)
    if missing := list(libraries.missing(folder)):
        raise Problem("These are neither installed nor known as part of Windows 10:\n" + "\n".join(missing))
    packages = licences.gather(application.site_packages(folder))
    licences.require_all(packages)
    licences.write(packages, folder / "Licences", application.manual(folder))
    tell("Compiling and packing it.")
    application.compile_bytecode(folder)
    packing.pack(folder, __version__, installer)
    if (size := installer.stat().st_size / 1e6) > _LARGEST_MB:
        raise Problem(f"{installer} has {size:.0f} MB, and should have at most {_LARGEST_MB}.")
    tell(f"Built {installer} ({size:.0f} MB). Check it with: python3 scripts/check_installer.py")


if __name__ == "__main__":
    run_script(main)
