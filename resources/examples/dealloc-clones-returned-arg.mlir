// pipeline: builtin.module(one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},drop-equivalent-buffer-results,buffer-deallocation-pipeline)
// question: One-Shot made no copy. Why does a one-byte update clone the whole buffer?

func.func @set_flag(%flags: tensor<300xi8>, %i: index) -> tensor<300xi8> {
  %on = arith.constant 1 : i8
  %updated = tensor.insert %on into %flags[%i] : tensor<300xi8>
  return %updated : tensor<300xi8>
}
