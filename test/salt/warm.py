"""Runs Salt's commands in forks of one Python that has imported Salt, to save each the time of the imports.

`warm.py FOLDER` writes a stand-in for each command into FOLDER, and serves them. A stand-in hands over its arguments,
environment and standard streams, and ends with the command's exit status.
"""

import gc
import json
import os
import socket
import sys

import salt.cli.call
import salt.cli.caller
import salt.cli.key
import salt.cli.run
import salt.cli.salt
import salt.client
import salt.key
import salt.modules.cmdmod
import salt.modules.network
import salt.runner
import salt.scripts
import salt.state

COMMANDS = {"salt": salt.scripts.salt_main} | {
    f"salt-{name}": getattr(salt.scripts, f"salt_{name}") for name in "api call cloud key master minion run".split()
}
STAND_IN = """#!{python} -IS
import json, os, socket, sys
server = socket.socket(socket.AF_UNIX)
server.connect({address!r})
socket.send_fds(server, [json.dumps([sys.argv, dict(os.environ)]).encode()], [0, 1, 2])
sys.exit(int(server.recv(8) or 1))
"""


def serve(address):
    """Returns only in a fork, which then ends as Python does, with the exit handlers that flush Salt's logs."""
    server = socket.socket(socket.AF_UNIX)
    server.bind(address)
    server.listen()
    print("ready", flush=True)
    while True:
        client, _ = server.accept()
        if os.fork() == 0:
            request, streams, _, _ = socket.recv_fds(client, 1 << 20, 3)
            command = os.fork()
            if command == 0:
                client.close()
                return *json.loads(request), streams
            client.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(command, 0)[1]))
            os._exit(0)
        client.close()
        os.waitpid(-1, os.WNOHANG)


folder = sys.argv[1]
address = os.path.join(folder, "socket")
os.makedirs(folder)
for name in COMMANDS:
    with open(os.path.join(folder, name), "w") as file:
        file.write(STAND_IN.format(python=sys.executable, address=address))
    os.chmod(file.name, 0o755)

# The collector would otherwise walk all that was imported, in every fork.
gc.freeze()
sys.argv, environment, streams = serve(address)
os.environ.clear()
os.environ.update(environment)
for number, stream in enumerate(streams):
    os.dup2(stream, number)
    os.close(stream)
COMMANDS[os.path.basename(sys.argv[0])]()
