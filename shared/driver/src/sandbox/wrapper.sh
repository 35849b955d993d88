#!/bin/sh
# Runs the hooks and the application in one sandbox, and reports on its output how they fare.
# Usage: wrapper SETUP READY TEARDOWN [COMMAND...]. The end of its input asks for the teardown.
setup=$1 ready=$2 teardown=$3
shift 3
exec 3>&1 4<&0 >&2 </dev/null

hook() { [ -z "$1" ] || /bin/sh -c "$1" 3>&- 4<&-; }

if hook "$setup"; then
  echo prepared >&3
  until hook "$ready"; do sleep 0.05; done
  echo started >&3
  if [ $# -gt 0 ]; then
    (exec "$@" >/dev/null 3>&- 4<&-)
    echo "ended $?" >&3
  fi
else
  echo "refused $?" >&3
fi
read -r _ <&4
hook "$teardown" || echo "the teardown command ended with status $?"
