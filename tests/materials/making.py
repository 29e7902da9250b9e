"""Files, wheels and materials for the tests."""

import zipfile

from attention_grader.compiling.materials.gathering import gather_materials
from attention_grader.compiling.materials.imports import imports_in
from attention_grader.errors import Problems


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def wheel(folder, name, version, files=None, *fields):
    """By default it holds one module of its own name, which knows its version."""
    info = f"{name}-{version}.dist-info"
    header = ("Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}", *fields)
    members = {
        **(files or {f"{name}.py": f"VERSION = {version!r}"}),
        f"{info}/METADATA": "\n".join(header) + "\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    members[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in (*members, f"{info}/RECORD"))
    path = folder / f"{name}-{version}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as archive:
        for member, content in members.items():
            archive.writestr(member, content)
    return path


def gathered(folder, code="", **config):
    problems = Problems()
    materials = gather_materials(config, folder, imports_in([code]), problems)
    problems.stop_if_any()
    return materials
