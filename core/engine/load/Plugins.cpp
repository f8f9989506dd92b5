#include "core/engine/load/Plugins.h"

#include <mlir/Tools/Plugins/DialectPlugin.h>
#include <mlir/Tools/Plugins/PassPlugin.h>

namespace bufscope {

Result<Done> loadPlugins(const Plugins &plugins, mlir::MLIRContext &context) {
  mlir::DialectRegistry registry;
  for (const std::string &path : plugins.dialects) {
    llvm::Expected<mlir::DialectPlugin> plugin = mlir::DialectPlugin::load(path);
    if (!plugin)
      return Error{"cannot load the dialect plugin: " + llvm::toString(plugin.takeError())};
    plugin->registerDialectRegistryCallbacks(registry);
  }
  for (const std::string &path : plugins.passes) {
    llvm::Expected<mlir::PassPlugin> plugin = mlir::PassPlugin::load(path);
    if (!plugin)
      return Error{"cannot load the pass plugin: " + llvm::toString(plugin.takeError())};
    plugin->registerPassRegistryCallbacks();
  }
  context.appendDialectRegistry(registry);
  return Done{};
}

} // namespace bufscope
