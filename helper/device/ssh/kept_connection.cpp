#include "device/ssh/kept_connection.h"

#include <memory>
#include <utility>

#include "device/ssh/ssh.h"

namespace cppbench::device {

KeptConnection::KeptConnection(const project::SshPlan& plan) : plan_(plan) {
  auto ssh = std::make_unique<Ssh>(plan.command, choose_destination(plan.destinations));
  plan_.command = ssh->sharing_program();
  shell_.emplace(std::move(ssh));
}

}  // namespace cppbench::device
