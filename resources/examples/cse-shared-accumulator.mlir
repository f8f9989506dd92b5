// pipeline: builtin.module(cse,one-shot-bufferize{bufferize-function-boundaries},canonicalize,cse,canonicalize)
// question: Each matmul has its own zeroed accumulator, so where does the copy come from?

func.func @two_heads(%x: tensor<6x10xf32>, %wq: tensor<10x14xf32>, %wk: tensor<10x14xf32>) -> (tensor<6x14xf32>, tensor<6x14xf32>) {
  %zero = arith.constant 0.0 : f32
  %eq = tensor.empty() : tensor<6x14xf32>
  %accq = linalg.fill ins(%zero : f32) outs(%eq : tensor<6x14xf32>) -> tensor<6x14xf32>
  %q = linalg.matmul ins(%x, %wq : tensor<6x10xf32>, tensor<10x14xf32>) outs(%accq : tensor<6x14xf32>) -> tensor<6x14xf32>
  %ek = tensor.empty() : tensor<6x14xf32>
  %acck = linalg.fill ins(%zero : f32) outs(%ek : tensor<6x14xf32>) -> tensor<6x14xf32>
  %k = linalg.matmul ins(%x, %wk : tensor<6x10xf32>, tensor<10x14xf32>) outs(%acck : tensor<6x14xf32>) -> tensor<6x14xf32>
  return %q, %k : tensor<6x14xf32>, tensor<6x14xf32>
}
