import type { Reason } from "./reason.js";

export const INSTALLING_REASONS: Reason[] = [
  {
    name: "salt-repository-moved",
    explains: ["name-unresolved", "repository-unreachable"],
    fault: "host",
    summary: "Something still fetches Salt from its former package server.",
    patterns: [
      {
        literal: "repo.saltproject.io",
        regex:
          /(?:Failed to fetch|Could not resolve|failure resolving|The repository|unable to resolve host|Failed to cache|Failed to connect to|Err:\d{1,4}) [^\n]{0,20}repo\.salt(?:project\.io|stack\.com)|repo\.salt(?:project\.io|stack\.com)[^\n]{0,200}(?:failed to download|404|Could not resolve)/,
      },
      {
        literal: "repo.saltstack.com",
        regex:
          /(?:Failed to fetch|Could not resolve|failure resolving|The repository|unable to resolve host|Failed to cache|Failed to connect to|Err:\d{1,4}) [^\n]{0,20}repo\.salt(?:project\.io|stack\.com)|repo\.salt(?:project\.io|stack\.com)[^\n]{0,200}(?:failed to download|404|Could not resolve)/,
      },
    ],
    titles: ["it fetches from Salt's former package server, which is shut down"],
    why: "Salt's packages moved to packages.broadcom.com in late 2024, and only 3006 and later went along. Old repository files, formulas and copies of the bootstrap script still name the old server.",
    check: [
      {
        host: "grep -rs -e repo.saltproject.io -e repo.saltstack.com /etc/apt /etc/yum.repos.d /etc/zypp",
        note: "the files that name it",
      },
    ],
    fix: [
      {
        note: "replace them with salt.sources or salt.repo from the releases of github.com/saltstack/salt-install-guide",
      },
      { note: "take the current bootstrap-salt.sh from the releases of github.com/saltstack/salt-bootstrap" },
    ],
    samples: [
      "E: Failed to fetch https://repo.saltproject.io/salt/py3/debian/12/amd64/latest/dists/bookworm/InRelease  Could not resolve 'repo.saltproject.io'",
      " * ERROR: https://repo.saltstack.com/py3/ubuntu/20.04/amd64/latest/SALTSTACK-GPG-KEY.pub failed to download to /tmp/salt-gpg-a1b2.pub",
    ],
    nearMiss: "Hit:4 https://repo.saltproject.io/salt/py3/debian/12/amd64/latest bookworm InRelease",
  },
  {
    name: "bootstrap-unsupported",
    fault: "host",
    summary: "The bootstrap script does not support this system or this kind of install.",
    patterns: [
      { literal: "End of life distributions are not supported", from: "salt" },
      { literal: "No dependencies installation function found", from: "salt" },
      { literal: "No installation function found", from: "salt" },
    ],
    titles: ["the bootstrap script does not support this system, or this kind of install on it"],
    why: "The script has functions for each distribution and kind of install. It refuses releases past their end of life, and does not know derivatives or releases newer than itself.",
    check: [
      {
        host: "sh bootstrap-salt.sh -v",
        note: "the script's release; compare the distribution that it prints at start",
      },
    ],
    fix: [
      {
        note: "use the current script from github.com/saltstack/salt-bootstrap, or add Salt's repository and install the packages by hand",
      },
    ],
    samples: [
      " * ERROR: End of life distributions are not supported.",
      " * ERROR: No dependencies installation function found. Exiting...",
      " * ERROR: No installation function found. Exiting...",
    ],
    nearMiss: "INFO: Found function install_ubuntu_stable_deps",
  },
  {
    name: "bootstrap-failed",
    fault: "host",
    summary: "A step of the bootstrap script failed.",
    isSymptom: true,
    patterns: [{ literal: "()!!!", regex: /Failed to run (?!daemons_running)(?<step>\w{1,80})\(\)!!!/, from: "salt" }],
    titles: ["the bootstrap script failed in {step}", "a step of the bootstrap script failed"],
    why: "The cause is in the lines above, from the package manager or a download. Often Salt has no packages of that release for this system, or the script predates the move to packages.broadcom.com.",
    check: [{ host: "tail -n 60 /tmp/bootstrap-salt.log", note: "what the step printed; -D makes it say more" }],
    fix: [
      {
        note: "run the current script from github.com/saltstack/salt-bootstrap, and ask it for a release that is still served, as in stable 3006",
      },
    ],
    samples: [" * ERROR: Failed to run install_ubuntu_onedir_deps()!!!"],
    nearMiss: "INFO: Running install_ubuntu_onedir_deps()",
  },
  {
    name: "cloud-driver-missing",
    fault: "master",
    summary: "salt-cloud could not load a provider's driver.",
    patterns: [
      { literal: "The cloud driver, '", regex: /driver, '(?<driver>\w{1,40})'/, from: "salt" },
      { literal: "Missing dependency: '", regex: /The (?<driver>\w{1,40}) driver requires/, from: "salt" },
    ],
    titles: ["salt-cloud cannot load the driver {driver}", "salt-cloud cannot load a driver"],
    why: "The driver's Python library is not in Salt's own Python, or the provider lacks a setting that the driver requires. From 3008 on, most drivers are extensions.",
    check: [{ master: "salt-cloud --list-providers -l debug", note: "names the missing library or setting" }],
    fix: [{ master: "salt-pip install PACKAGE", note: "the driver's library or extension" }],
    samples: [
      "The cloud driver, 'vmware', configured under the 'lab' cloud provider alias, could not be loaded. Please check your provider configuration files and ensure all required dependencies are installed for the 'vmware' driver.",
      "Missing dependency: 'libcloud'. The gce driver requires 'libcloud' to be installed.",
    ],
    nearMiss: "The cloud driver was loaded",
  },
  {
    name: "cloud-config-missing",
    fault: "caller",
    summary: "salt-cloud does not know the provider or the profile.",
    isSymptom: true,
    patterns: [
      { literal: "There are no cloud providers configured", from: "salt" },
      { literal: "No cloud providers matched '", from: "salt" },
      { literal: " is not defined", regex: /\bProfile (?<profile>[\w.-]{1,100}) is not defined/, from: "salt" },
    ],
    titles: ["salt-cloud knows no profile {profile}", "salt-cloud does not know the provider"],
    why: "It reads only files that end in .conf from cloud.providers.d and cloud.profiles.d. It also drops a provider whose driver does not load, along with its profiles.",
    check: [
      { master: "salt-cloud --list-providers", note: "the providers that loaded" },
      { master: "salt-cloud --list-profiles all", note: "and their profiles" },
    ],
    fix: [{ note: "define it in a .conf file there, and let the profile's provider name the provider's own key" }],
    samples: [
      "Error: There are no cloud providers configured.",
      "No cloud providers matched 'lab'. Available selections: prod",
      "Profile small is not defined",
    ],
    nearMiss: "Profile small is defined twice",
  },
  {
    name: "cloud-deploy-failed",
    fault: "host",
    summary: "salt-cloud could not install Salt on a new machine.",
    isSymptom: true,
    patterns: [
      { literal: "Failed to deploy VM", from: "salt" },
      { literal: " failed. Exit code: ", regex: /\.saltcloud[\w-]{0,40}\/deploy\.sh[^\n]{0,200} failed/, from: "salt" },
    ],
    titles: ["salt-cloud could not create the machine, or not install Salt on it"],
    why: "salt-cloud creates the machine, logs in and runs its own copy of the bootstrap script, which may be out of date. The machine can be left running.",
    check: [
      { master: "salt-cloud -Q", note: "whether the machine exists" },
      {
        master: "salt-cloud -p PROFILE NAME -l debug",
        note: "the provider's answer and the script's output; it creates a machine",
      },
    ],
    fix: [{ master: "salt-cloud -u", note: "renews the bootstrap script, if that is what failed" }],
    samples: [
      "Error: There was a profile error: Failed to deploy VM",
      "Error: There was a profile error: Command 'ssh -t -t root@192.0.2.7 /tmp/.saltcloud-a1/deploy.sh -c /tmp/.saltcloud-a1' failed. Exit code: 1",
    ],
    nearMiss: "Deploying VM web1",
  },
];
