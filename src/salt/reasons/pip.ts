import { allOf, fact, says, shows } from "./clues.js";
import type { Reason } from "./reason.js";
import { dryRun, worksByHand } from "./state-suspects.js";
import { restartMinion, type Step } from "./steps.js";

const SALTS_PYTHON: Step = {
  salt: "grains.item pythonversion pythonexecutable",
  note: "the Python that pip uses when the state has no bin_env",
};

export const PIP_REASONS: Reason[] = [
  {
    name: "pip-missing",
    explains: ["state-unavailable"],
    fault: "host",
    summary: "Salt found no pip to run.",
    patterns: [
      { literal: "An importable ", regex: /An importable (?:Python (?:\d )?)?pip module is required/, from: "salt" },
      { literal: "Could not find a `pip` binary", from: "salt" },
      { literal: "Could not find a pip binary", from: "salt" },
    ],
    titles: ["there is no pip for Salt to run"],
    why: "The pip states need pip in the Python that runs Salt, and in any bin_env that they are given.",
    suspects: [
      {
        name: "bin-env-wrong",
        title: "bin_env names no virtualenv or pip that exists",
        fault: "states",
        favouredBy: [
          says(/in virtualenv/),
          allOf(says(/Could not find/), shows("sls", /- bin_env:/, "the state has a bin_env")),
        ],
        ruledOutBy: [says(/An importable/)],
        fix: [{ note: "point bin_env at the virtualenv's folder or at a pip, and require the state that makes it" }],
      },
      {
        name: "pip-for-other-python",
        title: "the Python that runs Salt has no pip that it can import",
        why: "A pip for another Python does not count, nor one that was installed after the minion started, nor one too new for this Salt.",
        favouredBy: [says(/An importable/)],
        check: SALTS_PYTHON,
        fix: [
          { note: "install pip for that Python, in a state with reload_modules: True" },
          restartMinion("it imports pip afresh"),
        ],
      },
      dryRun("pip or the virtualenv"),
    ],
    check: [{ salt: "pip.version", note: "the pip that Salt finds by itself" }],
    fix: [],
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
    why: "pip says the same whether the index lacks the release, has none for this Python, or could not be read.",
    suspects: [
      {
        name: "python-unsupported",
        title: "no such release supports the Python that pip runs on",
        why: "Without bin_env, the state uses Salt's own Python, which from 3006 on is not the system's.",
        favouredBy: [says(/require a different python version|Requires-Python/i), worksByHand],
        check: SALTS_PYTHON,
        fix: [
          { note: "set bin_env to the pip or virtualenv that is meant, or pin a release that supports this Python" },
        ],
      },
      {
        name: "requirement-wrong",
        title: "the index has no such name or version",
        ruledOutBy: [worksByHand],
        fix: [
          { note: "ask for a release that the index lists, under the name of the distribution and not of its module" },
        ],
      },
      {
        name: "index-unreachable",
        title: "pip could not read the index, or was not given the private one",
        fault: "host",
        favouredBy: [says(/Could not fetch URL|Retrying \(Retry/)],
        ruledOutBy: [says(/from versions: \d/)],
        fix: [{ note: "set index_url or proxy on the state: the minion does not read your own pip.conf" }],
      },
    ],
    check: [
      {
        host: "pip index versions PACKAGE",
        windows: "pip index versions PACKAGE",
        note: "with the same pip: the releases that fit its Python",
      },
    ],
    fix: [],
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
    facts: [/fatal error: (?<header>[\w/.-]{1,60}\.h): No such/],
    titles: ["pip could not build {package} from source", "a Python package could not be built from source"],
    why: "The index has no wheel for this Python and system, so pip compiles the package.",
    suspects: [
      {
        name: "headers-missing",
        title: [
          "the header {header} is not installed",
          "the headers or build tools of a library that it wraps are not installed",
        ],
        shownBy: [fact("header")],
        favouredBy: [says(/pkg-config|pg_config|mysql_config|mariadb_config/)],
        fix: [{ note: "install that library's -dev or -devel package first, or choose a package that has a wheel" }],
      },
      {
        name: "compiler-missing",
        title: "the host lacks a compiler or patchelf",
        shownBy: [
          says(
            /(?:gcc|cc|patchelf)['"]?(?: failed)?: No such file|No such file or directory: '(?:patchelf|gcc)'|Visual C\+\+ [\d.]{1,6} (?:or greater )?is required|can't find Rust compiler/,
          ),
        ],
        check: { salt: "cmd.which gcc", note: "whether there is a compiler" },
        fix: [{ note: "install the tool that pip's output names; salt-pip needs gcc and patchelf" }],
      },
      {
        name: "release-misfits",
        title: "this release does not build with this Python or pip",
        favouredBy: [says(/SyntaxError|use_2to3|cython_sources|setuptools_rust/)],
        check: SALTS_PYTHON,
        fix: [{ note: "upgrade pip and setuptools, or pin a release that is made for this Python" }],
      },
    ],
    check: [{ note: "read the first error in pip's output, above its summary" }],
    fix: [],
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
    explains: ["pip-not-found"],
    fault: "host",
    summary: "A Python package does not support the Python that pip runs on.",
    patterns: [{ literal: "requires a different Python" }, { literal: "but the running Python is " }],
    facts: [/different Python: (?<python>[\d.]{3,10}) not in/, /the running Python is (?<python>\d[\d.]{1,8}\d)/],
    titles: [
      "the package does not support Python {python}, which pip runs on",
      "the package does not support the Python that pip runs on",
    ],
    why: "Without bin_env, the state uses the Python that Salt itself runs on.",
    check: [SALTS_PYTHON],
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
    explains: ["pip-not-found"],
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
  {
    name: "pip-not-confirmed",
    fault: "states",
    summary: "pip installed a package, and Salt does not find it under the state's name.",
    patterns: [
      {
        literal: "There was no error installing package '",
        regex: /package '(?<package>\w[\w.-]{0,100})/,
        from: "salt",
      },
    ],
    titles: [
      "pip installed {package}, and does not list it under that name",
      "pip installed the package, and does not list it under that name",
    ],
    why: "Salt looks for the state's name in pip's list. That misses another spelling, an address with no name, and what target or --user put elsewhere.",
    check: [{ salt: "pip.list", note: "the names that pip lists; add the state's bin_env" }],
    fix: [{ note: "spell the name as that list does, and add #egg=NAME to an address" }],
    samples: [
      "There was no error installing package 'acme_client' although it does not show when calling 'pip.freeze'.",
    ],
    nearMiss: "All packages were successfully installed",
  },
  {
    name: "virtualenv-missing",
    explains: ["state-unavailable", "command-not-found", "pip-missing"],
    fault: "host",
    summary: "The host has no tool to make a virtualenv with.",
    patterns: [
      { literal: "Virtualenv was not detected on this system", from: "salt" },
      { literal: "ensurepip is not available" },
    ],
    titles: ["the host has no tool to make a virtualenv with"],
    why: "Distributions package it apart from Python, and Salt's own Python brings none.",
    check: [{ salt: "cmd.which virtualenv", note: "whether the minion finds it" }],
    fix: [
      {
        note: "install virtualenv or python3-venv first, in a state with reload_modules: True; venv_bin names one elsewhere",
      },
    ],
    samples: [
      "Virtualenv was not detected on this system",
      "The virtual environment was not created successfully because ensurepip is not available.",
    ],
    nearMiss: "Created new virtualenv",
  },
];
