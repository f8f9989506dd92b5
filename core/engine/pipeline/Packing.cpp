#include "core/engine/pipeline/Packing.h"

#include "core/engine/ir/Tags.h"

#include <llvm/Support/MemoryBuffer.h>
#include <mlir/Bytecode/BytecodeImplementation.h>
#include <mlir/Bytecode/BytecodeReader.h>
#include <mlir/Bytecode/BytecodeWriter.h>

#include <bit>

namespace bufscope {
namespace {

std::string write(mlir::Operation *root, const mlir::BytecodeWriterConfig &config) {
  std::string bytecode;
  llvm::raw_string_ostream stream(bytecode);
  return mlir::succeeded(mlir::writeBytecodeToFile(root, stream, config)) ? bytecode : "";
}

OwnedOp read(llvm::StringRef bytecode, const mlir::ParserConfig &config) {
  // The reader insists on the alignment that the weights had.
  constexpr llvm::Align pageAlignment = llvm::Align::Constant<4096>();
  const auto aligned =
      llvm::WritableMemoryBuffer::getNewUninitMemBuffer(bytecode.size(), "", pageAlignment);
  llvm::copy(bytecode, aligned->getBufferStart());
  mlir::Block top;
  if (mlir::failed(mlir::readBytecodeFile(*aligned, &top, config)) || top.empty())
    return {};
  mlir::Operation *root = &top.front();
  root->remove();
  return root;
}

} // namespace

std::string exportState(mlir::Operation *root) {
  const OwnedOp copy = root->clone();
  spellOutTags(copy.get());
  return write(copy.get(), mlir::BytecodeWriterConfig());
}

OwnedOp importState(llvm::StringRef bytecode, mlir::MLIRContext &context) {
  OwnedOp root = read(bytecode, mlir::ParserConfig(&context, /*verifyAfterParse=*/false));
  if (root)
    readBackTags(root.get());
  return root;
}

std::string packState(mlir::Operation *root) {
  mlir::BytecodeWriterConfig config;
  config.attachAttributeCallback([](mlir::Attribute attribute, std::optional<llvm::StringRef> &,
                                    mlir::DialectBytecodeWriter &writer) {
    writer.writeVarInt(std::bit_cast<std::uint64_t>(attribute.getAsOpaquePointer()));
    return mlir::success();
  });
  return write(root, config);
}

OwnedOp unpackState(llvm::StringRef bytecode, mlir::MLIRContext &context) {
  mlir::ParserConfig config(&context, /*verifyAfterParse=*/false);
  config.getBytecodeReaderConfig().attachAttributeCallback(
      [](mlir::DialectBytecodeReader &reader, llvm::StringRef, mlir::Attribute &attribute) {
        std::uint64_t address = 0;
        const mlir::LogicalResult result = reader.readVarInt(address);
        attribute = mlir::Attribute::getFromOpaquePointer(std::bit_cast<const void *>(address));
        return result;
      });
  return read(bytecode, config);
}

} // namespace bufscope
