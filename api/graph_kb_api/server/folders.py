"""Recognising folders in which a SQLite file is not safe."""

import os
import re
from pathlib import Path, PurePath

_NETWORK_TYPES = re.compile(
    r"nfs4?|cifs|smb3|smbfs|afpfs|afs|webdav|davfs|9p|ceph|lustre|vboxsf"
    r"|fuse\.(sshfs|rclone|s3fs|gcsfuse|glusterfs|gvfsd-fuse)"
)
_SYNCED_NAMES = re.compile(
    r"(Dropbox|OneDrive|Nextcloud|ownCloud)( \(.+\)| - .+)?"
    r"|Google Drive|My Drive|Shared drives|iCloud ?Drive|Mobile Documents|CloudStorage"
)
_SYNC_MARKERS = (".dropbox.cache", ".stfolder")


def synced_folder(file: Path) -> Path | None:
    """The folder above a file that a sync program seems to keep, by its name or its marker."""
    for folder in file.parents:
        is_marked = any(os.path.exists(folder / marker) for marker in _SYNC_MARKERS)
        if is_marked or _SYNCED_NAMES.fullmatch(folder.name):
            return folder
    return None


def network_type(file: PurePath) -> str | None:
    """The kind of network file system that holds a file, whose links are already resolved."""
    # Imported here, since only `doctor` needs it.
    import psutil

    if re.match(r"\\\\(?![?.]\\[A-Za-z]:)", file.drive):
        return "a Windows share"
    try:
        types = {PurePath(disk.mountpoint): disk.fstype for disk in psutil.disk_partitions(True)}
    except OSError:
        return None
    kind: str = next((types[folder] for folder in file.parents if folder in types), "")
    return kind if _NETWORK_TYPES.fullmatch(kind) else None
