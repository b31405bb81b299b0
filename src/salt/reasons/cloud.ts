import { allOf, fact, notAsRoot, releaseBefore, releaseFrom, says, shows } from "./clues.js";
import { printed, unless } from "./daemon-clues.js";
import type { Reason } from "./reason.js";

export const CLOUD_REASONS: Reason[] = [
  {
    name: "cloud-driver-missing",
    fault: "master",
    summary: "salt-cloud could not load a provider's driver.",
    patterns: [
      { literal: "The cloud driver, '", regex: /driver, '(?<driver>\w{1,40})'/, from: "salt" },
      { literal: "Missing dependency: '", regex: /The (?<driver>\w{1,40}) driver requires/, from: "salt" },
    ],
    facts: [/Missing dependency: '(?<library>[\w.-]{1,60})'/],
    titles: ["salt-cloud cannot load the driver {driver}", "salt-cloud cannot load a driver"],
    why: "A driver loads only if its library can be imported, and a provider has all the settings that it requires.",
    suspects: [
      {
        name: "library-missing",
        title: ["{library} is not in Salt's Python", "its library is not in Salt's Python"],
        shownBy: [fact("library")],
        fix: [
          {
            master: "salt-pip install PACKAGE",
            note: "the driver's library; the system's pip does not install for Salt",
          },
        ],
      },
      {
        name: "driver-left-salt",
        title: "the driver is no longer part of Salt",
        favouredBy: [releaseFrom("3008"), allOf(fact("driver", /^azure/), releaseFrom("3007"))],
        ruledOutBy: [releaseBefore("3007")],
        fix: [{ note: "install its extension with salt-pip, if it has one" }],
      },
      {
        name: "provider-incomplete",
        title: "the provider misspells the driver, or lacks a setting that it requires",
        fix: [{ note: "compare the provider with the driver's page in Salt's manual" }],
      },
    ],
    check: [{ master: "salt-cloud --list-providers -l debug", note: "names the missing library or setting" }],
    fix: [],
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
    why: "salt-cloud drops, with its profiles, any provider that it cannot use.",
    suspects: [
      {
        name: "file-not-read",
        title: "it does not read the file that defines it",
        favouredBy: [
          notAsRoot,
          shows(
            ["prose", "command"],
            /cloud\.(?:providers|profiles)\.d\/[\w-]{1,60}(?:\.ya?ml)?(?![\w.-])/,
            "the file's name does not end in .conf",
          ),
        ],
        fix: [
          {
            note: "put it in a .conf file of /etc/salt/cloud.providers.d or cloud.profiles.d, and run salt-cloud as root",
          },
        ],
      },
      {
        name: "names-differ",
        title: "the profile does not name the provider's own key",
        check: { master: "salt-cloud --list-profiles all", note: "the profiles that loaded" },
        fix: [
          { note: "give the profile's provider the top-level key of the provider's file, and not the driver's name" },
        ],
      },
      {
        name: "driver-not-loaded",
        title: "the provider's driver did not load",
        fix: [
          { note: "install the driver's library with salt-pip, and give the provider every setting that it requires" },
        ],
      },
    ],
    check: [
      { master: "salt-cloud --list-providers -l debug", note: "the files that it reads, and the providers that load" },
    ],
    fix: [],
    samples: [
      "Error: There are no cloud providers configured.",
      "No cloud providers matched 'lab'. Available selections: prod",
      "Profile small is not defined",
    ],
    nearMiss: "Profile small is defined twice",
  },
  {
    name: "cloud-deploy-failed",
    followsCause: true,
    fault: "host",
    summary: "salt-cloud could not install Salt on a new machine.",
    isSymptom: true,
    patterns: [
      { literal: "Failed to deploy VM", from: "salt" },
      { literal: " failed. Exit code: ", regex: /\.saltcloud[\w-]{0,40}\/deploy\.sh[^\n]{0,200} failed/, from: "salt" },
    ],
    titles: ["salt-cloud could not create the machine, or not install Salt on it"],
    why: "salt-cloud creates the machine, logs in and runs its own copy of the bootstrap script. The machine can be left running.",
    suspects: [
      {
        name: "script-failed",
        title: "its copy of the bootstrap script failed on the machine",
        favouredBy: [says(/deploy\.sh/)],
        fix: [
          {
            master: "salt-cloud -u",
            note: "renews the script; /tmp/bootstrap-salt.log on the machine says what failed",
          },
        ],
      },
      {
        name: "login-failed",
        title: "it could not log in to the machine",
        favouredBy: [
          printed(
            /Authentication failed: status code|Permission denied \(publickey|Failed to connect to remote ssh/,
            "ssh did not get in",
          ),
        ],
        fix: [
          {
            note: "give the profile the image's ssh_username, the right key, and an ssh_interface that the master can reach",
          },
        ],
      },
      {
        name: "not-created",
        title: "the provider did not create the machine",
        ruledOutBy: [says(/deploy\.sh/, "the script ran on it")],
        fix: [{ note: "correct the profile by the provider's answer, which -l debug shows" }],
      },
    ],
    check: [
      { master: "salt-cloud -Q", note: "whether the machine exists" },
      {
        master: "salt-cloud -p PROFILE NAME -l debug",
        note: "the provider's answer and the script's output; it creates a machine",
      },
    ],
    fix: [],
    samples: [
      "Error: There was a profile error: Failed to deploy VM",
      "Error: There was a profile error: Command 'ssh -t -t root@192.0.2.7 /tmp/.saltcloud-a1/deploy.sh -c /tmp/.saltcloud-a1' failed. Exit code: 1",
    ],
    nearMiss: "Deploying VM web1",
  },

  {
    name: "cloud-setting-missing",
    fault: "master",
    explains: ["cloud-driver-missing"],
    summary: "A provider or a profile of salt-cloud lacks a setting that its driver requires.",
    patterns: [
      {
        literal: "' configuration setting is missing from the '",
        regex:
          /required '(?<option>[\w.]{1,60})' configuration setting is missing from the '(?<owner>[\w.-]{1,100})' (?<kind>driver|profile)/,
        from: "salt",
      },
      { literal: "There's no master defined on the '", from: "salt" },
    ],
    titles: [
      "salt-cloud's {kind} {owner} lacks the setting {option}",
      "salt-cloud has not been told which master a new minion is to use",
    ],
    why: "salt-cloud leaves out a provider or a profile that is not complete, and may then say that it does not know it.",
    check: [{ master: "salt-cloud --list-providers", note: "the providers that loaded" }],
    fix: [
      { note: "add {option} there, indented like its other settings", only: fact("option") },
      ...unless(fact("option"), { note: "add master under minion in the provider, the profile or /etc/salt/cloud" }),
    ],
    samples: [
      "The required 'keyname' configuration setting is missing from the 'ec2' driver, which is configured under the 'lab' alias.",
      "There's no master defined on the 'web1' VM settings.",
    ],
    nearMiss: "The required setting was found",
  },
  {
    name: "cloud-create-refused",
    fault: "caller",
    explains: ["cloud-deploy-failed"],
    isSymptom: true,
    summary: "salt-cloud's driver could not create a machine.",
    patterns: [
      {
        literal: "Error creating ",
        regex: /Error creating (?<vm>[\w.-]{1,100})(?: on [A-Z][A-Za-z\d_]{1,20} ?(?:\n|$)|: \(vim?\w{0,4}\.fault\.)/,
        from: "salt",
      },
    ],
    facts: [
      /\bmsg = ["'](?<answer>[^\n]{1,200}?)\.?["'],?\n/,
      /initial deployment: ?\n?(?<answer>[^\n]{1,200})/,
      /\((?<answer>vim?\w{0,4}\.fault\.\w{1,60})\)/,
    ],
    titles: [
      "the provider did not create {vm}: {answer}",
      "the provider did not create {vm}",
      "the provider did not create the machine",
    ],
    why: "The error came from the provider's side, before Salt was installed, so no minion has a log of it.",
    suspects: [
      {
        name: "no-room",
        title: "the provider has no room or quota for it",
        shownBy: [says(/Insufficient|NoDiskSpace|[Qq]uota|LimitExceeded/)],
        fix: [{ note: "make room there, or name another datastore, size or location in the profile" }],
      },
      {
        name: "profile-wrong",
        title: "the profile names an image, size or network that the provider does not accept",
        favouredBy: [says(/[Ii]nvalid|[Nn]ot ?[Ff]ound|not correct|does not exist/)],
        check: {
          master: "salt-cloud --list-images PROVIDER",
          note: "the names that it knows; see --list-sizes and --list-locations too",
        },
        fix: [{ note: "use those names in the profile" }],
      },
      {
        name: "not-allowed",
        title: "the provider's account may not do that",
        shownBy: [says(/NoPermission|Unauthorized|Forbidden/)],
        fix: [{ note: "grant the account that right at the provider" }],
      },
    ],
    check: [{ master: "salt-cloud -Q", note: "whether the provider answers, and a half-made machine was left" }],
    fix: [],
    samples: [
      "Error creating web1 on EC2\n\nThe following exception was thrown when trying to run the initial deployment: \nThe image is invalid",
    ],
    nearMiss: "Error creating directory: it exists",
  },
];
