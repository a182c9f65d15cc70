#!/bin/sh
# hosts.sh COMMAND...: runs the command beside the hosts alpha and beta. Call it in a network and a mount
# namespace of its own. Each host has a network namespace, and a bridge joins them.
set -eu
mount -t tmpfs none /run
ip link set lo up
ip link add lan type bridge
ip address add 10.19.0.1/24 dev lan
ip link set lan up
number=1
for host in alpha beta; do
  number=$((number + 1))
  ip netns add $host
  ip link add to-$host master lan up type veth peer name lan netns $host
  ip -n $host address add 10.19.0.$number/24 dev lan
  ip -n $host link set lan up
  ip -n $host link set lo up
done
exec "$@"
