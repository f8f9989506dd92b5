// The places where a program can run, and which of them this machine has.
#pragma once

#include "core/execute/Child.h"

#include <span>

namespace bufscope {

struct DeviceKind {
  enum class Path : std::uint8_t { Host, Cuda, Iree };
  /// As `--device` takes it.
  std::string_view id;
  std::string_view description;
  Path path = Path::Host;
  /// IREE's names for its compile target and its driver, and what that driver needs.
  std::string_view target;
  std::string_view driver;
  std::string_view advice;
};

/// The first is the default.
std::span<const DeviceKind> deviceKinds();
Result<const DeviceKind *> deviceNamed(const std::string &id);
/// The name of the device, or what to install to get one.
Result<std::string> probe(const DeviceKind &kind, const Limits &limits);

/// The same, for a list of all devices.
std::string presenceText(const DeviceKind &kind);

/// The error says how to install it.
Result<QString> findIreeTool(const QString &name);

} // namespace bufscope
