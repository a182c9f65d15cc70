#!/bin/sh
# Stands in for ssh, among the hosts of hosts.sh. Each has its own name and monotonic clock, and with
# OWN_PIDS set its own process ids.
set -eu
while [ "${1#-}" != "$1" ]; do shift; done
case $1 in
  10.19.0.2) host=alpha seconds_ahead=1000 ;;
  10.19.0.3) host=beta seconds_ahead=50000 ;;
  *) exit 255 ;;
esac
shift
exec ip netns exec $host unshare --uts ${OWN_PIDS:+--pid --mount-proc} --time --monotonic $seconds_ahead --fork \
  sh -c "hostname $host; $*"
