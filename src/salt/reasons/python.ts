import { frames, not, says } from "./clues.js";
import type { Reason } from "./reason.js";
import type { Step } from "./steps.js";

const IS_ONEDIR = frames(/\/opt\/saltstack\/|Salt Project/);

const USE_ONEDIR: Step = {
  note: "to fix it for good, move to Salt's own packages of 3006 or later, which bring a Python and libraries that fit",
  only: not(IS_ONEDIR),
};

/** In Salt's own packages the libraries fit, until something is installed over them. */
const UNDO_SALT_PIP: Step = {
  note: "remove the copy that salt-pip put into Salt's extras folder, which hides the one that Salt brings",
  only: IS_ONEDIR,
};

export const PYTHON_REASONS: Reason[] = [
  {
    name: "jinja-too-new",
    fault: "host",
    summary: "The installed Jinja or MarkupSafe has dropped a name that older code imports.",
    patterns: [
      {
        literal: "cannot import name '",
        regex: /name '(?<name>Markup|escape|contextfunction|contextfilter|environmentfilter)' from 'jinja2'/,
      },
      {
        literal: "module 'jinja2' has no attribute '",
        regex: /'jinja2' has no attribute '(?<name>Markup|contextfunction|contextfilter)'/,
      },
      { literal: "'soft_unicode' from 'markupsafe'", regex: /'(?<name>soft_unicode)'/ },
    ],
    titles: [
      "the installed Jinja or MarkupSafe is too new, and no longer has {name}",
      "the installed Jinja or MarkupSafe is too new",
    ],
    why: "Jinja 3.1 removed Markup and contextfunction, which old releases of Salt use. MarkupSafe 2.1 removed soft_unicode, which Jinja 2 uses.",
    check: [
      {
        host: "python3 -m pip show jinja2 markupsafe",
        note: "their releases; a copy under /usr/local or ~/.local hides the system's",
      },
    ],
    fix: [
      {
        host: "python3 -m pip install jinja2==3.0.3",
        only: not(IS_ONEDIR),
        note: "with the Python of the traceback; it fits both old Salt and new MarkupSafe",
      },
      USE_ONEDIR,
      UNDO_SALT_PIP,
    ],
    samples: [
      "ImportError: cannot import name 'Markup' from 'jinja2'",
      "AttributeError: module 'jinja2' has no attribute 'contextfunction'",
      "ImportError: cannot import name 'soft_unicode' from 'markupsafe'",
    ],
    nearMiss: "ImportError: cannot import name 'Markup' from 'flask'",
  },
  {
    name: "importlib-metadata-mismatch",
    fault: "host",
    summary: "The installed importlib_metadata does not fit the code that lists Python's entry points.",
    patterns: [
      { literal: "'EntryPoints' object has no attribute ", regex: /has no attribute '(?:items|get)'/ },
      { literal: "'PathDistribution' object has no attribute '_normalized_name'" },
    ],
    titles: ["the installed importlib_metadata does not fit this release of Salt"],
    why: "Salt up to 3005.1 fails with importlib_metadata 5 and later, which pip brings in with other packages. The error about _normalized_name comes from an old copy of it on Python 3.10.",
    check: [{ host: "python3 -m pip show importlib_metadata", note: "its release, and where it is installed" }],
    fix: [
      {
        host: "python3 -m pip install importlib_metadata==4.13.0",
        only: not(IS_ONEDIR),
        note: "with the Python of the traceback; then restart the daemon",
      },
      USE_ONEDIR,
      UNDO_SALT_PIP,
    ],
    samples: [
      "AttributeError: 'EntryPoints' object has no attribute 'items'",
      "AttributeError: 'PathDistribution' object has no attribute '_normalized_name'",
    ],
    nearMiss: "'EntryPoint' object has no attribute 'colour'",
  },
  {
    name: "python-too-new",
    explains: ["python-module-missing", "salt-files-mixed"],
    fault: "host",
    summary: "Code uses a part of the standard library that this Python has removed.",
    patterns: [
      { literal: "No module named '", regex: /No module named '(?<name>crypt|spwd|cgi|imp|pipes|telnetlib|asyncore)'/ },
      {
        literal: "module 'collections' has no attribute '",
        regex: /has no attribute '(?<name>(?:Mutable)?(?:Mapping|Set|Sequence)|Callable|Iterable|Hashable)'/,
      },
      {
        literal: "' from 'collections'",
        regex: /import name '(?<name>(?:Mutable)?(?:Mapping|Set|Sequence)|Callable|Iterable|Hashable)' from/,
      },
      {
        literal: "module 'platform' has no attribute '",
        regex: /has no attribute '(?<name>linux_distribution|dist|_supported_dists)'/,
      },
      { literal: "' from 'platform'", regex: /import name '(?<name>linux_distribution|_supported_dists)' from/ },
      { literal: "module 'ssl' has no attribute 'wrap_socket'", regex: /'(?<name>wrap_socket)'/ },
      { literal: "No module named 'salt.ext.six.moves'", regex: /'(?<name>salt\.ext\.six\.moves)'/ },
    ],
    titles: [
      "this Python is too new for the code, which needs {name}",
      "this Python is too new for the code that it runs",
    ],
    why: "Python 3.8, 3.10, 3.12 and 3.13 each removed things that older code uses. A Salt from pip or the distribution, and salt-ssh on a target, use the system's Python and break when that is upgraded.",
    check: [{ host: "python3 --version", note: "the system's Python; the traceback's paths show which one ran" }],
    fix: [USE_ONEDIR, { note: "for salt-ssh, upgrade the master, or give the target an older python3" }],
    samples: [
      "ModuleNotFoundError: No module named 'crypt'",
      "AttributeError: module 'collections' has no attribute 'MutableMapping'",
      "ImportError: cannot import name 'Mapping' from 'collections'",
      "AttributeError: module 'platform' has no attribute 'linux_distribution'",
      "ImportError: cannot import name '_supported_dists' from 'platform'",
      "AttributeError: module 'ssl' has no attribute 'wrap_socket'",
      "ModuleNotFoundError: No module named 'salt.ext.six.moves'",
    ],
    nearMiss: "ModuleNotFoundError: No module named 'cryptography'",
  },
  {
    name: "distutils-missing",
    explains: ["python-module-missing"],
    fault: "host",
    summary: "Python has no distutils.",
    patterns: [{ literal: "No module named 'distutils" }],
    titles: ["Python has no distutils"],
    why: "Python 3.12 removed it, and before that Debian and Ubuntu packaged it separately. Old releases of Salt and of many libraries import it.",
    check: [{ host: "python3 --version", note: "whether this Python is 3.12 or later" }],
    fix: [
      {
        note: "install setuptools for the Python of the traceback, which supplies it, or python3-distutils before 3.12",
      },
      USE_ONEDIR,
    ],
    samples: ["ModuleNotFoundError: No module named 'distutils.version'"],
    nearMiss: "DeprecationWarning: The distutils package is deprecated",
  },
  {
    name: "pyopenssl-mismatch",
    fault: "host",
    summary: "The installed pyOpenSSL and cryptography do not fit each other.",
    patterns: [
      {
        literal: "module 'lib' has no attribute '",
        regex: /'lib' has no attribute '(?:X509_|OpenSSL_|SSL_|GEN_EMAIL)/,
      },
      { literal: "'module' object has no attribute 'SSL_ST_INIT'" },
    ],
    titles: ["the installed pyOpenSSL is too old for the installed cryptography"],
    why: "pip upgraded cryptography, and the system's pyOpenSSL stayed. Whatever imports it then fails, often pip itself.",
    check: [
      { note: "compare the traceback's paths: one library is usually under /usr/local, and the other under /usr/lib" },
    ],
    fix: [
      {
        note: "remove the cryptography that pip installed, or upgrade pyOpenSSL for the same Python; then restart the daemon",
      },
    ],
    samples: [
      "AttributeError: module 'lib' has no attribute 'X509_V_FLAG_CB_ISSUER_CHECK'",
      "AttributeError: 'module' object has no attribute 'SSL_ST_INIT'",
    ],
    nearMiss: "AttributeError: module 'lib' has no attribute 'helpers'",
  },
  {
    name: "msgpack-mismatch",
    fault: "host",
    summary: "The installed msgpack does not fit this release of Salt.",
    patterns: [{ literal: "unpackb() got an unexpected keyword argument " }, { literal: "is not allowed for map key" }],
    titles: ["the installed msgpack does not fit the code that calls it"],
    why: "msgpack 1.0 dropped the encoding argument and began to refuse keys that are not text, which old releases of Salt do not expect. Before 0.5.2 it lacks raw, which newer ones use.",
    check: [
      { host: "salt-call --versions-report", note: "the releases of Salt, Python and the libraries, if it still runs" },
    ],
    fix: [
      {
        host: "python3 -m pip install msgpack==0.6.2",
        only: not(IS_ONEDIR),
        note: "for Salt 3000 and older, with the Python that it runs on; uninstall msgpack-python first",
      },
      USE_ONEDIR,
      UNDO_SALT_PIP,
    ],
    samples: [
      "TypeError: unpackb() got an unexpected keyword argument 'raw'",
      "ValueError: int is not allowed for map key when strict_map_key=True",
    ],
    nearMiss: "TypeError: loads() got an unexpected keyword argument 'encoding'",
  },
  {
    name: "requirement-unmet",
    explains: ["python-module-missing"],
    fault: "host",
    summary: "A Python program does not start, as a library that it requires is missing or of the wrong release.",
    patterns: [
      { literal: "pkg_resources.DistributionNotFound: " },
      { literal: "VersionConflict: (" },
      { literal: "No package metadata was found for salt", regex: /found for (?<requirement>salt)(?![\w.-])/ },
    ],
    facts: [
      /DistributionNotFound: (?:The ')?(?<requirement>\w[\w.,<>=!~-]{0,100})/,
      /Requirement\.parse\('(?<requirement>\w[\w.,<>=!~-]{0,100})/,
    ],
    titles: [
      "Python does not find the required {requirement}",
      "Python does not find a required library in the right release",
    ],
    why: "The start script checks its requirements first. They break when pip and the system's packages are mixed, when Python is upgraded, or when a script of an earlier install is still on the PATH.",
    check: [
      { host: "which -a salt-call", note: "whether there is more than one install" },
      { host: "python3 -m pip check", note: "the requirements that are not met" },
    ],
    fix: [
      { note: "install that requirement for the Python of the traceback, or remove the install that is left over" },
      USE_ONEDIR,
    ],
    samples: [
      "pkg_resources.DistributionNotFound: The 'contextvars' distribution was not found and is required by salt",
      "pkg_resources.ContextualVersionConflict: (pyzmq 23.0.0 (/usr/lib/python3/dist-packages), Requirement.parse('pyzmq<=20.0.0'), {'salt'})",
      "importlib.metadata.PackageNotFoundError: No package metadata was found for salt",
    ],
    nearMiss: "No package metadata was found for salted",
  },
  {
    name: "libcrypto-unusable",
    fault: "host",
    summary: "Salt cannot use the system's OpenSSL library.",
    patterns: [
      { literal: "undefined symbol: OPENSSL_no_config" },
      { literal: "Invalid dylib load", regex: /libcrypto/ },
      { literal: "is loading libcrypto in an unsafe way" },
      { literal: "Unable to locate libcrypto", from: "salt" },
    ],
    titles: ["Salt finds no libcrypto that it can use"],
    why: "Salt loads OpenSSL's library by its name. It may be missing or off the search path, old releases do not know OpenSSL 1.1, and on macOS they pick the system's stub, which aborts the process.",
    check: [{ host: "openssl version", note: "the system's release" }],
    fix: [
      {
        note: "install OpenSSL's shared library, and run ldconfig so that it is found",
        only: says(/Unable to locate/),
      },
      USE_ONEDIR,
    ],
    samples: [
      "AttributeError: /usr/lib/x86_64-linux-gnu/libcrypto.so.1.1: undefined symbol: OPENSSL_no_config",
      "Invalid dylib load. Clients should not load the unversioned libcrypto dylib as it does not have a stable ABI.",
      "WARNING: /usr/local/bin/python3 is loading libcrypto in an unsafe way",
      "OSError: Unable to locate libcrypto",
    ],
    nearMiss: "undefined symbol: PyUnicode_AsUTF8",
  },
];
