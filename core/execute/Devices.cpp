#include "core/execute/Devices.h"

#include "core/session/Programs.h"

#include <QThread>

#include <array>

namespace bufscope {

std::span<const DeviceKind> deviceKinds() {
  using enum DeviceKind::Path;
  static constexpr auto kinds = std::to_array<DeviceKind>(
      {{"cpu", "this step's IR on the host", Host},
       {"cuda", "this step's IR on an NVIDIA GPU", Cuda},
       {"iree-cpu", "IREE on the host", Iree, "local", "local-task", "reinstall iree-base-runtime"},
       {"vulkan", "IREE on a Vulkan device", Iree, "vulkan", "vulkan",
        "install libvulkan1 and your GPU's driver, or mesa-vulkan-drivers for one in software"},
       {"iree-cuda", "IREE on an NVIDIA GPU", Iree, "cuda", "cuda",
        "install NVIDIA's driver, on Debian the packages nvidia-driver and libcuda1"},
       {"hip", "IREE on an AMD GPU", Iree, "hip", "hip",
        "install ROCm's HIP runtime, which has libamdhip64.so"}});
  return kinds;
}

Result<const DeviceKind *> deviceNamed(const std::string &id) {
  std::string known;
  for (const DeviceKind &kind : deviceKinds()) {
    if (kind.id == id)
      return &kind;
    known.append(known.empty() ? "" : ", ").append(kind.id);
  }
  return Error{"there is no device '" + id + "'; choose one of " + known};
}

Result<QString> findIreeTool(const QString &name) {
  QString path = findIreeProgram(name);
  if (path.isEmpty())
    return Error{
        name.toStdString() +
        " is not on PATH; install IREE with 'pip install iree-base-compiler iree-base-runtime'"};
  return path;
}

Result<std::string> probe(const DeviceKind &kind, const Limits &limits) {
  if (kind.path == DeviceKind::Path::Host)
    return std::to_string(QThread::idealThreadCount()) + " cores";
  if (kind.path == DeviceKind::Path::Cuda) {
    const ChildEnd listed = runChild(helperPath("bufscope-gpu-runner"), {"--list"}, limits);
    if (listed.status != Status::Ok)
      return Error{listed.cause};
    return listed.out.substr(0, listed.out.find('\n'));
  }
  BUFSCOPE_TRY(compiler, findIreeTool("iree-compile"));
  BUFSCOPE_TRY(runner, findIreeTool("iree-run-module"));
  const std::string driver(kind.driver);
  const ChildEnd listed =
      runChild(runner, {QString::fromStdString("--list_devices=" + driver)}, limits);
  if (listed.status != Status::Ok || !listed.out.starts_with(driver + "://"))
    return Error{"IREE finds no " + driver + " device; " + std::string(kind.advice)};
  return listed.out.substr(0, listed.out.find('\n'));
}

std::string presenceText(const DeviceKind &kind) {
  const Result<std::string> found = probe(kind, {.seconds = 20});
  return found ? *found : "missing: " + found.error().message;
}

} // namespace bufscope
