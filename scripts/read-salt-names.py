#!/usr/bin/env python3
"""Writes src/salt/names/tables.ts from the source of Salt's releases and extensions, none of which is imported.

Usage: read-salt-names.py FOLDER
What FOLDER lacks is downloaded into it by pip, which needs the package `wheel` to read Salt's metadata.
"""

import ast
import functools
import gc
import re
import subprocess
import sys
import tarfile
import zipfile
from collections import defaultdict
from pathlib import Path

# The first and the last of each series, since minor releases add names too. A table names each by one digit.
RELEASES = ["3005.5", "3006.0", "3006.30", "3007.0", "3007.17", "3008.0", "3008.7"]
EXTENSIONS = """acme apache boto3 btrfs consul dockermod elasticsearch github grafana haproxy helm influxdb
kubernetes ldap mongodb mysql redis vault virt zabbix zfs""".split()
# Anybody can publish under the name saltext-*, and operators install what they are told to as root.
TRUSTED_HOME = re.compile(r"^(?:Project-URL|Home-page):.*github\.com/(?:salt-extensions|saltstack)/", re.M)
FOLDERS = {"state": "states", "execution": "modules", "runner": "runners"}
LOADERS = {"__salt__": "execution", "__states__": "state"}
# These serve only Salt's example proxies, and would make pkg.installed pass for an execution function.
EXAMPLES = re.compile(r"modules/(?:dummyproxy|rest|ssh)_(?:pkg|service)\.py")
TABLES = Path(__file__).parent.parent / "src/salt/names/tables.ts"


def download(folder, pattern, *arguments):
    if not any(folder.glob(pattern)):
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest", folder]
        subprocess.run([*pip, *arguments], check=True)
    return max(folder.glob(pattern))


def release_files(folder, release):
    """The text of each Python file of Salt's package, by its path in the package."""
    archive = download(folder, f"salt-{release}.tar.gz", "--no-build-isolation", f"salt=={release}")
    wanted = re.compile(r"[^/]+/salt/((?:modules|states|runners|config)/\w+\.py)")
    with tarfile.open(archive, "r|gz") as tar:
        return {path[1]: tar.extractfile(each).read() for each in tar if (path := wanted.fullmatch(each.name))}


def extension_files(folder, name):
    options = ["--only-binary", ":all:", "--ignore-requires-python"]
    with zipfile.ZipFile(download(folder, f"saltext[._]{name}-*.whl", *options, f"saltext-{name}")) as wheel:
        metadata = next(wheel.read(path).decode() for path in wheel.namelist() if path.endswith("/METADATA"))
        if not TRUSTED_HOME.search(metadata):
            print(f"left out saltext-{name}: its home is not with Salt's own extensions", file=sys.stderr)
            return {}
        return {"/".join(path.split("/")[-2:]): wheel.read(path) for path in wheel.namelist() if path.endswith(".py")}


def text_of(node):
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def name_of(node):
    """The last part of a dotted name."""
    return getattr(node, "id", None) or getattr(node, "attr", None)


def keys_read(tree, mapping):
    """The constant keys that the code looks up in a mapping of this name."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Subscript) and name_of(node.value) == mapping:
            yield text_of(node.slice)
        elif isinstance(node, ast.Compare) and name_of(node.comparators[0]) == mapping:
            yield text_of(node.left)
        elif isinstance(node, ast.Call) and name_of(node.func) in ("get", "pop") and node.args:
            if name_of(getattr(node.func, "value", None)) == mapping:
                yield text_of(node.args[0])


def words(names):
    return {name for name in names if name and re.fullmatch(r"[A-Za-z][\w-]*", name)}


def statements(body):
    """A module's statements, with those under a condition or in a `try`."""
    for node in body:
        yield node
        if isinstance(node, (ast.If, ast.Try)):
            yield from statements(node.body + node.orelse)


class Function:
    def __init__(self, node):
        self.node = node
        self.parameters = words(each.arg for each in node.args.args + node.args.kwonlyargs)
        self.takes_any = node.args.kwarg is not None

    @functools.cached_property
    def keywords(self):
        return words(keys_read(self.node, self.node.args.kwarg.arg if self.takes_any else "kwargs"))

    @functools.cached_property
    def callees(self):
        """What it hands its keywords to, as (kind, name). A function of the same file has no kind."""
        found = []
        nodes = list(ast.walk(self.node))
        assigned = {name_of(node.targets[0]): node.value for node in nodes if isinstance(node, ast.Assign)}
        for call in (node for node in nodes if isinstance(node, ast.Call)):
            if any(each.arg is None for each in call.keywords) or "kwargs" in map(name_of, call.args):
                if isinstance(call.func, ast.Name):
                    found.append((None, call.func.id))
                elif isinstance(call.func, ast.Subscript) and name_of(call.func.value) in LOADERS:
                    choices = ast.walk(assigned.get(getattr(call.func.slice, "id", ""), call.func.slice))
                    found += [(LOADERS[name_of(call.func.value)], name) for name in map(text_of, choices) if name]
        return found


class Source:
    """What the loader would find in one file."""

    def __init__(self, file, text):
        self.file = file
        self.defined, self.imported, self.values = {}, {}, {}
        for node in statements(ast.parse(text).body):
            if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
                self.defined[node.name] = Function(node)
            elif isinstance(node, ast.ImportFrom) and (node.module or "").startswith("salt."):
                path = "/".join(node.module.split(".")[1:]) + ".py"
                self.imported.update({each.asname or each.name: (path, each.name) for each in node.names})
            elif isinstance(node, ast.Assign):
                self.values.update({name_of(target): node.value for target in node.targets})
        virtual = self.defined.get("__virtual__")
        inside = list(ast.walk(virtual.node)) if virtual else []
        returned = [node.value for node in inside if isinstance(node, ast.Return)]
        declared = text_of(self.values.get("__virtualname__")) if virtual else None
        self.names = words([declared]) or words(map(text_of, returned)) or {file}
        self.names |= words(map(text_of, getattr(self.values.get("__virtual_aliases__"), "elts", [])))
        self.grains = words(keys_read(virtual.node, "__grains__")) if virtual else set()
        calls = [node for node in inside if isinstance(node, ast.Call) and node.args]
        for name in words(text_of(call.args[1]) for call in calls if name_of(call.func) == "setattr"):
            self.defined[name] = Function(ast.parse("def made_while_loading(**kwargs): pass").body[0])
        self.programs = words(text_of(call.args[0]) for call in calls if name_of(call.func) == "which")
        self.can_refuse = any(
            not (name_of(value) == "__virtualname__" or (isinstance(value, ast.Constant) and value.value))
            for value in returned
        )

    def resolve(self, name, sources):
        """The definition behind a name, through aliases and copies of another module's functions."""
        value = self.values.get(name)
        if isinstance(value, ast.Call) and re.search("alias_function|namespaced_function", name_of(value.func) or ""):
            value = value.args[0]
        if isinstance(value, ast.Attribute) and ast.unparse(value).startswith("salt.modules."):
            other = sources.get(f"modules/{name_of(value.value)}.py")
            return other and other.defined.get(value.attr)
        own = value.id if isinstance(value, ast.Name) else name
        path, original = self.imported.get(own, (None, None))
        return self.defined.get(own) or (sources[path].resolve(original, sources) if path in sources else None)

    def functions(self, sources):
        aliases = self.values.get("__func_alias__")
        public = dict(zip(map(text_of, aliases.keys), map(text_of, aliases.values))) if aliases else {}
        # Copies may also be made in __virtual__, so every function that is imported from another module counts.
        found = ((name, self.resolve(name, sources)) for name in words([*self.defined, *self.values, *self.imported]))
        return {public.get(name, name): function for name, function in found if function}


class Release:
    def __init__(self, files):
        self.sources = {
            path: Source(Path(path).stem, text)
            for path, text in files.items()
            if path.split("/")[0] in FOLDERS.values() and not path.endswith("__init__.py") and not EXAMPLES.match(path)
        }
        self.modules = defaultdict(list)
        for kind, folder in FOLDERS.items():
            for path, source in self.sources.items():
                for name in source.names if path.startswith(f"{folder}/") else ():
                    self.modules[kind, name].append((source, source.functions(self.sources)))

    def arguments(self, source, function, seen):
        """Its parameters, the keywords that it reads, and the arguments of what it passes its keywords on to."""
        if function in seen:
            return set()
        seen.add(function)
        found = function.parameters | function.keywords
        for kind, name in function.callees if function.takes_any else ():
            module, _, member = name.rpartition(".")
            # Nearly every module runs programs in the end, with options of its own choosing.
            if module == "cmd" and source.file != "cmd":
                continue
            for other, functions in self.modules.get((kind, module), []) if kind else [(source, source.defined)]:
                if member in functions:
                    found = found | self.arguments(other, functions[member], seen)
        return found

    def passed_on(self, source, function):
        # A state's arguments also reach the function that runs when what it watches has changed.
        watcher = source.defined.get("mod_watch")
        found = self.arguments(source, function, set()) | (watcher.parameters if watcher else set())
        return found - {"sfun", "kwargs"}


def options_in(text):
    for node in ast.parse(text).body:
        if isinstance(node, ast.Assign) and re.fullmatch(r"VALID_OPTS|DEFAULT_\w+_OPTS", name_of(node.targets[0]) or ""):
            table = next(each for each in ast.walk(node.value) if isinstance(each, ast.Dict))
            yield from filter(None, map(text_of, table.keys))


class Entry:
    """A name, the releases that have it, and the names under it."""

    def __init__(self):
        self.releases, self.members, self.notes = set(), defaultdict(Entry), defaultdict(set)

    def add(self, name, release):
        self.members[name].releases.add(release)
        return self.members[name]

    def listed(self):
        """Each member with its label, which gives the releases only where they differ from this entry's."""
        for name, member in sorted(self.members.items()):
            own = "" if member.releases == self.releases else "@" + "".join(map(str, sorted(member.releases)))
            yield name + own, member


def enter(tables, release, at):
    for (kind, name), providers in release.modules.items():
        module = tables[kind].add(name, at)
        for source, functions in providers:
            module.notes["files"] |= {source.file} - {name}
            module.notes["grains"] |= source.grains
            module.notes["programs"] |= source.programs
            module.notes["loads"].add("sometimes" if source.can_refuse else "always")
            for member, function in functions.items():
                entry = module.add(member, at)
                if not all(member in others for _, others in providers):
                    entry.notes["partial"].add(at)
                for argument in function.parameters | ({"*"} if function.takes_any else set()):
                    entry.add(argument, at)
                if kind == "state" and function.takes_any:
                    entry.notes["passed"] |= release.passed_on(source, function)


def function_text(label, function, has_arguments):
    passed = sorted(function.notes["passed"] - function.members.keys())
    arguments = ",".join([*(each for each, _ in function.listed()), *passed])
    return label + ("?" if function.notes["partial"] else "") + (f"({arguments})" if has_arguments else "")


def module_line(kind, label, module):
    # The arguments of execution modules that have left Salt would double the tables, and only Salt calls a mod_ hook.
    has_arguments = kind == "state" or len(RELEASES) - 1 in module.releases
    functions = (function_text(*each, has_arguments and not each[0].startswith("mod_")) for each in module.listed())
    notes = [",".join(sorted(module.notes[key])) for key in ("files", "grains", "programs", "extension")]
    return "|".join([label, *notes, "" if "always" in module.notes["loads"] else "?", " ".join(functions)])


def main(folder):
    # Syntax trees hold no cycles, and searching them for some would take most of the time.
    gc.disable()
    folder.mkdir(parents=True, exist_ok=True)
    tables = {kind: Entry() for kind in [*FOLDERS, "option"]}
    for at, name in enumerate(RELEASES):
        files = release_files(folder, name)
        enter(tables, Release(files), at)
        for option in options_in(files["config/__init__.py"]):
            tables["option"].add(option, at)
    for name in EXTENSIONS:
        for kind, module in Release(extension_files(folder, name)).modules:
            entry = tables[kind].members.get(module)
            if entry and len(RELEASES) - 1 not in entry.releases:
                entry.notes["extension"] = {f"saltext-{name}"}
    parts = ["// Written by scripts/read-salt-names.py. `table.ts` says how to read it.", f"export const RELEASES = {RELEASES};"]
    for kind, table in tables.items():
        table.releases = set(range(len(RELEASES)))
        lines = (label if kind == "option" else module_line(kind, label, entry) for label, entry in table.listed())
        parts.append(f"export const {kind.upper()}S: string = `" + "\n".join(lines) + "`;")
    TABLES.write_text("\n".join(parts).replace("'", '"') + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
