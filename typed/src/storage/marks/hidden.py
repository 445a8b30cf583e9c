"""Lists a folder from inside Sail, whose own listings leave out hidden files."""

import os

from pyarrow import fs
from pyspark.sql.types import ArrayType, StringType


def files(folder: str) -> list[str]:
    """The path of each file below the folder, relative to it."""
    scheme, is_url, path = folder.partition("://")
    if not is_url:
        store, path = fs.LocalFileSystem(), os.path.abspath(folder)
    elif scheme in ("s3", "s3a"):
        # Sail takes the endpoint from either variable, and Arrow only from the second.
        endpoint = os.environ.get("AWS_ENDPOINT") or os.environ.get("AWS_ENDPOINT_URL")
        store = fs.S3FileSystem(endpoint_override=endpoint)
    else:
        store, path = fs.FileSystem.from_uri(folder)
    path = path.rstrip("/")
    found = store.get_file_info(fs.FileSelector(path, recursive=True))
    return [entry.path[len(path) + 1 :] for entry in found if entry.type != fs.FileType.Directory]


UDF = (files, ArrayType(StringType()))
