import type { Reason } from "./reason.js";

export const PIP_REASONS: Reason[] = [
  {
    name: "pip-missing",
    fault: "host",
    summary: "Salt found no pip to run.",
    patterns: [
      { literal: "An importable ", regex: /An importable (?:Python (?:\d )?)?pip module is required/, from: "salt" },
      { literal: "Could not find a `pip` binary", from: "salt" },
      { literal: "Could not find a pip binary", from: "salt" },
    ],
    titles: ["there is no pip for Salt to run"],
    why: "The pip states need pip in the Python that runs Salt, and in any bin_env that they are given.",
    check: [{ salt: "pip.version", note: "the pip that Salt finds by itself" }],
    fix: [
      {
        note: "install pip first, in a state with reload_modules: True, and point bin_env at a virtualenv or a pip that exists",
      },
    ],
    samples: [
      "An importable Python pip module is required but could not be found on your system.",
      "Could not find a `pip` binary",
      "Could not find a pip binary in virtualenv /opt/app/venv",
    ],
    nearMiss: "pip 24.0 from /usr/lib/python3/dist-packages/pip",
  },
  {
    name: "pip-externally-managed",
    fault: "states",
    summary: "pip refuses to install into the system's Python.",
    patterns: [{ literal: "externally-managed-environment" }],
    titles: ["pip refuses to install into the system's Python"],
    why: "Recent distributions reserve their Python for their own packages, since pip could break the system's tools.",
    check: [{ salt: "pkg.list_repo_pkgs python3-NAME", note: "whether the distribution packages it" }],
    fix: [{ note: "install that package, or make a virtualenv with virtualenv.managed and name it in bin_env" }],
    samples: ["error: externally-managed-environment"],
    nearMiss: "Successfully installed requests-2.32.3",
  },
  {
    name: "pip-not-found",
    fault: "states",
    summary: "pip found no release of a package that fits.",
    patterns: [
      { literal: "No matching distribution found for ", regex: /found for (?<requirement>\w[\w.,<>=!~*-]{0,100})/ },
    ],
    titles: ["pip found no release that fits {requirement}", "pip found no release that fits"],
    why: "The name or version is wrong, no release supports this Python, or the index could not be reached. Without bin_env, a Salt that brings its own Python installs into that one.",
    check: [{ host: "pip index versions PACKAGE", note: "with the same pip: the releases that fit its Python" }],
    fix: [
      { note: "ask for one of those, or set bin_env to the Python that is meant, and index_url for a private index" },
    ],
    samples: ["ERROR: No matching distribution found for acme-client==9.1"],
    nearMiss: "Requirement already satisfied: acme-client==9.1",
  },
  {
    name: "pip-build-failed",
    fault: "host",
    summary: "pip had to build a package from source, and the build failed.",
    isSymptom: true,
    patterns: [
      { literal: "Failed building wheel for ", regex: /wheel for (?<package>\w[\w.-]{0,100})/ },
      { literal: "Python.h: No such file or directory" },
    ],
    titles: ["pip could not build {package} from source", "a Python package could not be built from source"],
    why: "The index has no wheel for this Python and system. Building needs a compiler, and the headers of Python and of the libraries that the package wraps.",
    check: [{ salt: "cmd.which gcc", note: "whether there is a compiler" }],
    fix: [
      {
        note: "install gcc and the -dev or -devel packages first (for salt-pip, patchelf too), or choose a release that has a wheel",
      },
    ],
    samples: ["ERROR: Failed building wheel for mysqlclient", "fatal error: Python.h: No such file or directory"],
    nearMiss: "Building wheel for mysqlclient (pyproject.toml): finished with status 'done'",
  },
];
