import { allOf, not, releaseBefore, says, shows } from "./clues.js";
import type { Reason } from "./reason.js";
import { dryRun, worksByHand } from "./state-suspects.js";
import { lookAt, restartMinion } from "./steps.js";

const HAS_LIBRARY = shows("versions", /^\s*docker-py: \d/, "the library is installed");

export const CONTAINER_REASONS: Reason[] = [
  {
    name: "docker-library",
    explains: ["state-unavailable", "docker-unreachable", "python-module-missing"],
    fault: "host",
    summary: "Salt's Python has no docker library, or one that does not fit.",
    patterns: [
      { literal: "'docker.version' is not available", from: "salt" },
      { literal: "Could not import docker module", from: "salt" },
      { literal: "Not supported URL scheme http+docker" },
      { literal: "request() got an unexpected keyword argument 'chunked'", regex: /server API version/ },
    ],
    titles: ["Salt cannot use Docker"],
    why: "The docker states need the library docker in the Python that runs Salt.",
    suspects: [
      {
        name: "library-missing",
        title: "the library docker is not in Salt's own Python",
        why: "From 3006 on Salt brings its own Python, and does not see what the system's pip or packages installed.",
        favouredBy: [
          allOf(says(/Could not import docker module|'docker\.version' is not available/), not(HAS_LIBRARY)),
        ],
        fix: [
          {
            host: "salt-pip install docker",
            note: "on 3008, saltext-dockermod too; before 3006, use the pip of Salt's Python",
          },
        ],
      },
      {
        name: "library-misfits",
        title: "the library docker is too old for the requests or urllib3 beside it",
        why: "Before 7.1 it fails with requests 2.32, and before 6.1 with urllib3 2.",
        shownBy: [says(/http\+docker|argument 'chunked'/)],
        fix: [{ host: "salt-pip install --upgrade docker", note: "brings one that fits" }],
      },
      {
        name: "library-too-new",
        title: "this Salt cannot read the version of so new a docker library",
        why: "From 6.0 the library keeps its version elsewhere, and Salt before 3006 then takes it for absent.",
        isRare: true,
        favouredBy: [
          allOf(
            shows("versions", /^\s*docker-py: (?:[6-9]|\d\d)\./, "the library is installed"),
            releaseBefore("3006"),
          ),
        ],
        fix: [{ note: "upgrade Salt to 3006 or later, or install docker<6 into Salt's Python" }],
      },
    ],
    check: [{ host: "salt-pip list", note: "the releases of docker, requests and urllib3" }],
    fix: [restartMinion("it loads the library")],
    samples: [
      "State 'docker_container.running' was not found in SLS 'app'\nReason: 'docker_container' __virtual__ returned False: 'docker.version' is not available.",
      "'docker' __virtual__ returned False: Could not import docker module, is docker-py installed?",
      "Error while fetching server API version: Not supported URL scheme http+docker",
      "Error while fetching server API version: HTTPConnection.request() got an unexpected keyword argument 'chunked'",
    ],
    nearMiss: "'docker.ps' is not available.",
  },
  {
    name: "docker-unreachable",
    explains: ["image-pull-failed", "state-unavailable"],
    fault: "host",
    summary: "The Docker daemon does not answer.",
    patterns: [
      { literal: "Cannot connect to the Docker daemon" },
      {
        literal: "Error while fetching server API version",
        regex: /API version: \(?'?(?:Connection aborted|UnixHTTP)/,
      },
    ],
    titles: ["the Docker daemon cannot be reached"],
    why: "The library talks to the daemon through /var/run/docker.sock.",
    suspects: [
      {
        name: "daemon-down",
        title: "it is not running, or had not started yet",
        favouredBy: [says(/FileNotFoundError|No such file|ConnectionRefused|Is the docker daemon running/)],
        fix: [{ note: "start it, and make the docker states require its service.running" }],
      },
      {
        name: "socket-closed",
        title: "Salt's user may not open its socket",
        shownBy: [says(/PermissionError|Permission denied/)],
        check: lookAt("/var/run/docker.sock", "who may use it"),
        fix: [{ note: "add that user to the group docker" }, restartMinion("it gets the new group")],
      },
      dryRun("the daemon"),
    ],
    check: [{ salt: "service.status docker", note: "whether it runs" }],
    fix: [],
    samples: [
      "Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?",
      "Error while fetching server API version: ('Connection aborted.', FileNotFoundError(2, 'No such file or directory'))",
    ],
    nearMiss: "Connected to the Docker daemon",
  },
  {
    name: "image-unavailable",
    fault: "states",
    summary: "A registry does not have a container image, or does not hand it out.",
    patterns: [
      { literal: "pull access denied for ", regex: /denied for (?<image>\w[\w./:-]{0,200})/ },
      { literal: "manifest for ", regex: /manifest for (?<image>\w[\w./:@-]{0,200}) not found/ },
      { literal: "no matching manifest for " },
      { literal: "toomanyrequests: " },
    ],
    titles: ["the registry does not hand out the image {image}", "the registry does not hand out the image"],
    why: "A registry gives the same answer for an image that is not there and for one that is private.",
    suspects: [
      {
        name: "name-wrong",
        title: "it has no image of that name and tag",
        shownBy: [says(/manifest for \S{1,200} not found/)],
        fix: [
          {
            note: "use a name and tag that were pushed, with the registry in front, and in quotes so that 1.10 stays 1.10",
          },
        ],
      },
      {
        name: "login-needed",
        title: "the image is private, and Salt has not logged in",
        favouredBy: [worksByHand],
        fix: [{ note: "put the login in the pillar under docker-registries, and run docker.login" }],
      },
      {
        name: "other-architecture",
        title: "it is not built for this architecture",
        isRare: true,
        shownBy: [says(/no matching manifest for/)],
        fix: [{ note: "use a tag that is, or build one" }],
      },
      {
        name: "rate-limit",
        title: "this address has used up its pulls",
        fault: "host",
        isRare: true,
        shownBy: [says(/toomanyrequests/)],
        fix: [{ note: "log in, or pull through a mirror" }],
      },
    ],
    check: [
      {
        host: "docker manifest inspect {image}",
        windows: "docker manifest inspect {image}",
        note: "whether the tag exists, and for which architectures",
      },
    ],
    fix: [],
    samples: [
      "pull access denied for acme/app, repository does not exist or may require 'docker login'",
      "manifest for registry.example.com:5000/app:2.1 not found: manifest unknown",
      "no matching manifest for linux/arm64/v8 in the manifest list entries",
      "toomanyrequests: You have reached your pull rate limit.",
    ],
    nearMiss: "Pulled the manifest for app",
  },
  {
    name: "image-pull-failed",
    fault: "host",
    summary: "A container image could not be pulled.",
    isSymptom: true,
    patterns: [
      { literal: "Failed to pull ", regex: /Failed to pull (?<image>\w[\w./:@-]{0,200}): /, from: "salt" },
      { literal: "Encountered error pulling ", regex: /pulling (?<image>\w[\w./:@-]{0,200}): /, from: "salt" },
    ],
    titles: ["the image {image} could not be pulled", "an image could not be pulled"],
    why: "The Docker daemon does the pulling, with its own proxy settings and certificates. The rest of the message is its answer.",
    suspects: [
      {
        name: "registry-unreachable",
        title: "the daemon cannot reach or use the registry",
        ruledOutBy: [worksByHand],
        fix: [{ note: "give the daemon its proxy, and the registry's certificate or login" }],
      },
      {
        name: "client-timeout",
        title: "Salt stopped waiting for the daemon",
        fault: "states",
        favouredBy: [says(/Read timed out/)],
        fix: [{ note: "raise client_timeout on the state" }],
      },
      {
        name: "login-needed",
        title: "Salt lacks the login that your own docker has",
        fault: "states",
        favouredBy: [says(/unauthorized|no basic auth|authentication required/i)],
        fix: [{ note: "put the login in the pillar under docker-registries, and run docker.login" }],
      },
    ],
    check: [{ host: "docker pull {image}", note: "the same request without Salt" }],
    fix: [],
    samples: [
      "Failed to pull acme/app:2.1: Error 500: received unexpected HTTP status: 503",
      "Encountered error pulling acme/app:2.1: Read timed out.",
    ],
    nearMiss: "Failed to pull key file from salt file server",
  },
  {
    name: "container-conflict",
    explains: ["address-in-use"],
    fault: "host",
    summary: "Another container has the port or the name that a container needs.",
    patterns: [{ literal: "port is already allocated" }, { literal: "is already in use by container " }],
    facts: [/Bind for (?<address>[\w.:]{1,60}) failed/, /container name "\/?(?<container>\w[\w.-]{0,100})"/],
    titles: [
      "another container already has {address}",
      "another container is already named {container}",
      "another container already has that port or name",
    ],
    why: "It is often an earlier copy that was started by hand or by Compose, or by a second state run at the same time.",
    check: [{ host: "docker ps -a", note: "the containers, with their names and ports" }],
    fix: [{ note: "remove the other container once you know what it is, or give this one another port or name" }],
    samples: [
      "Bind for 0.0.0.0:8080 failed: port is already allocated",
      'Conflict. The container name "/app" is already in use by container "a1b2c3".',
    ],
    nearMiss: "The port is allocated",
  },
  {
    name: "container-absent",
    fault: "states",
    summary: "A state wants to stop a container that does not exist.",
    patterns: [
      {
        literal: "The following container(s) are absent: ",
        regex: /absent: (?<container>\w[\w.-]{0,100})/,
        from: "salt",
      },
    ],
    titles: [
      "the container {container} cannot be stopped, as it does not exist",
      "the container to stop does not exist",
    ],
    why: "docker_container.stopped counts a missing container as a failure.",
    check: [{ host: "docker ps -a", note: "the containers that exist" }],
    fix: [{ note: "set error_on_absent: False, or use docker_container.absent" }],
    samples: ["The following container(s) are absent: app"],
    nearMiss: "The following container(s) were stopped: app",
  },
];
