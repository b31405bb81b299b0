import type { Reason } from "./reason.js";

export const CONTAINER_REASONS: Reason[] = [
  {
    name: "docker-library",
    explains: ["state-unavailable"],
    fault: "host",
    summary: "Salt's Python has no docker library, or one that does not fit.",
    patterns: [
      { literal: "'docker.version' is not available", from: "salt" },
      { literal: "Could not import docker module", from: "salt" },
      { literal: "Not supported URL scheme http+docker" },
      { literal: "request() got an unexpected keyword argument 'chunked'", regex: /server API version/ },
    ],
    titles: ["the Python library for Docker is missing, or does not fit"],
    why: "The docker states need the library docker in Salt's own Python. Before 7.1 it fails with requests 2.32, and before 6.1 with urllib3 2.",
    check: [{ host: "salt-pip list", note: "the releases of docker, requests and urllib3" }],
    fix: [
      { host: "salt-pip install --upgrade docker", note: "on 3008, saltext-dockermod too; then restart the minion" },
    ],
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
    why: "It is not running or has not finished starting, or this user may not open its socket.",
    check: [
      { host: "systemctl status docker", note: "whether it runs" },
      { host: "ls -l /var/run/docker.sock", note: "who may use it" },
    ],
    fix: [{ note: "start it, and make the docker states require its service.running" }],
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
    why: "The name or tag is wrong, it was never pushed or not built for this architecture, or the registry wants a login. Docker Hub also limits anonymous pulls.",
    check: [{ host: "docker manifest inspect {image}", note: "whether the tag exists, and for which architectures" }],
    fix: [
      { note: "use a tag that exists, or put the login in the pillar under docker-registries and run docker.login" },
    ],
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
    check: [{ host: "docker pull {image}", note: "the same request without Salt" }],
    fix: [
      {
        note: "let the daemon reach and trust the registry; if only Salt's pull times out, raise client_timeout on the state",
      },
    ],
    samples: [
      "Failed to pull acme/app:2.1: Error 500: received unexpected HTTP status: 503",
      "Encountered error pulling acme/app:2.1: Read timed out.",
    ],
    nearMiss: "Failed to pull key file from salt file server",
  },
  {
    name: "container-conflict",
    fault: "host",
    summary: "Another container has the port or the name that a container needs.",
    patterns: [{ literal: "port is already allocated" }, { literal: "is already in use by container " }],
    facts: [/Bind for (?<address>[\w.:]{1,60}) failed/],
    titles: ["another container already has {address}", "another container already has that port or name"],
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
