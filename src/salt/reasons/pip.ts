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
      { literal: "python setup.py egg_info", regex: /egg_info"? (?:failed|did not run successfully|Check the logs)/ },
      { literal: "metadata-generation-failed" },
    ],
    titles: ["pip could not build {package} from source", "a Python package could not be built from source"],
    why: "The index has no wheel for this Python and system. Building can need a compiler, the headers of Python and of the libraries that the package wraps, or a newer pip and Python.",
    check: [{ salt: "cmd.which gcc", note: "whether there is a compiler" }],
    fix: [
      {
        note: "install gcc and the -dev or -devel packages first (for salt-pip, patchelf too), or choose a release that has a wheel",
      },
    ],
    samples: [
      "ERROR: Failed building wheel for mysqlclient",
      "fatal error: Python.h: No such file or directory",
      'Command "python setup.py egg_info" failed with error code 1 in /tmp/pip-build-a1/agent/',
      "error: metadata-generation-failed",
    ],
    nearMiss: "Building wheel for mysqlclient (pyproject.toml): finished with status 'done'",
  },
  {
    name: "pip-system-package",
    fault: "host",
    summary: "pip will not replace a library that the system's package manager installed.",
    patterns: [
      { literal: "It is a distutils installed project" },
      { literal: "RECORD file not found" },
      { literal: "no RECORD file was found for " },
    ],
    facts: [/Cannot uninstall '?(?<package>\w[\w-]{0,100})/],
    titles: [
      "pip cannot replace {package}, which it did not install",
      "pip cannot replace a library that it did not install",
    ],
    why: "The requirement needs another release than the system's package, and pip does not know which files that one owns.",
    check: [{ host: "python3 -m pip show {package}", note: "where it is installed" }],
    fix: [
      {
        note: "install into a virtualenv with bin_env; ignore_installed: True works too, but hides the system's copy from its tools",
      },
    ],
    samples: [
      "ERROR: Cannot uninstall 'PyYAML'. It is a distutils installed project and thus we cannot accurately determine which files belong to it",
      "ERROR: Cannot uninstall blinker 1.7.0, RECORD file not found. Hint: The package was installed by debian.",
      "Cannot uninstall blinker 1.7.0\nThe package's contents are unknown: no RECORD file was found for blinker.",
    ],
    nearMiss: "Successfully uninstalled blinker-1.7.0",
  },
  {
    name: "pip-python-version",
    fault: "host",
    summary: "A Python package does not support the Python that pip runs on.",
    patterns: [{ literal: "requires a different Python" }, { literal: "but the running Python is " }],
    titles: ["the package does not support this Python"],
    why: "Without bin_env, the state uses the Python that Salt itself runs on.",
    check: [{ salt: "grains.item pythonversion pythonexecutable", note: "Salt's own Python" }],
    fix: [
      {
        note: "point bin_env at the pip of a Python that fits, or pin a release of the package that supports this one",
      },
    ],
    samples: [
      "ERROR: Package 'agent' requires a different Python: 3.6.9 not in '>=3.8'",
      "agent requires Python '>=3.8' but the running Python is 2.7.17",
    ],
    nearMiss: "Requires-Python: >=3.8",
  },
  {
    name: "pip-conflict",
    fault: "states",
    summary: "pip finds no set of releases that meets every requirement.",
    patterns: [
      { literal: "ResolutionImpossible" },
      { literal: "these package versions have conflicting dependencies" },
    ],
    titles: ["the requirements contradict each other"],
    why: "Two packages, or a package and a pin, need different releases of the same library.",
    check: [{ note: 'read the lines after "The conflict is caused by" in pip\'s output' }],
    fix: [{ note: "loosen one of those pins, or give the two programs a virtualenv each" }],
    samples: [
      "ERROR: ResolutionImpossible: for help visit https://pip.pypa.io/",
      "ERROR: Cannot install agent==2.1 and requests==2.20.0 because these package versions have conflicting dependencies.",
    ],
    nearMiss: "The conflict was resolved",
  },
];
