"""Old Word (.doc) files, converted by LibreOffice, a separate program that may not be installed."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from corrigenda.core.documents.limits import Unreadable

_TIMEOUT = 120
_SAVE = "Save it as .docx or PDF."
_PROGRAMS = (
    "soffice",
    # Its installers for macOS and Windows leave it off the path.
    "/Applications/LibreOffice.app/Contents/MacOS/soffice",
    r"C:\Program Files\LibreOffice\program\soffice.com",
)
_PROVIDER = """<item oor:path="/org.openoffice.ucb.Configuration/ContentProviders/Local\
/SecondaryKeys/Office/ProviderData/Provider{}">
<prop oor:name="URLTemplate"><value>switched-off</value></prop></item>"""
_REMOTE = ("3", "4", "4a", "6", "12", "12a", "12b", "43", "999")
"""Its providers for HTTP, WebDAV, FTP, CMIS and GIO. No setting stops it fetching a picture."""
_SETTINGS = f"""<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="DisableMacrosExecution"><value>true</value></prop>
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop></item>
{"".join(map(_PROVIDER.format, _REMOTE))}</oor:items>"""


def as_docx(data: bytes) -> bytes:
    """No macro runs, and nothing that the file links to is fetched."""
    if not (program := next(filter(None, map(shutil.which, _PROGRAMS)), None)):
        raise Unreadable(f"is an old Word (.doc) file. {_SAVE[:-1]}, or install LibreOffice.")
    with tempfile.TemporaryDirectory(prefix="corrigenda-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        # A profile of its own keeps it apart from the user's LibreOffice, and from other threads.
        (folder / "profile/user").mkdir(parents=True)
        (folder / "profile/user/registrymodifications.xcu").write_text(_SETTINGS, "utf-8")
        (folder / "contract.doc").write_bytes(data)
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        options = ["--headless", "--infilter=MS Word 97", "--convert-to", "docx", "--outdir", name]
        try:
            _run([program, profile, *options, str(folder / "contract.doc")])
            return (folder / "contract.docx").read_bytes()
        except (OSError, subprocess.TimeoutExpired) as error:
            raise Unreadable(
                f"is an old Word (.doc) file that LibreOffice could not convert. {_SAVE}"
            ) from error


def _run(command: list[str]) -> None:
    nowhere = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere) as process:
        try:
            process.wait(_TIMEOUT)
        finally:
            process.terminate()  # Killing its launcher would leave the program itself running.
