#!/bin/sh
# Leads a desktop's process group. Its input ends when Restring does, however Restring ends.
# Usage: guardian SCRATCH-FOLDER, with the display's socket as the first line of input.
trap '' HUP INT TERM
read -r socket
read -r _

# A server that is asked to end removes its own socket.
kill -TERM 0
kill -CONT 0
# With no sandbox, a process can leave the group. It still holds the folder that only this desktop handed out.
grep -lsF "XDG_RUNTIME_DIR=$1/start/" /proc/[0-9]*/environ | cut -d/ -f3 | xargs -r kill -KILL
tries=0
while [ -S "$socket" ] && [ $((tries += 1)) -lt 100 ]; do sleep 0.01; done

# An application that is still dying can write once more.
for _ in 1 2 3; do
  rm -rf "$1" && break
  chmod -R u+rwx "$1"
  sleep 0.1
done
kill -KILL 0
