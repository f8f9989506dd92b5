// pipeline: builtin.module(one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},buffer-deallocation-pipeline)
// question: Only two stages are needed at once. Why are four buffers live?

func.func @stages(%x: tensor<512x512xf32>, %w: tensor<512x512xf32>, %i: index) -> f32 {
  %e1 = tensor.empty() : tensor<512x512xf32>
  %s1 = linalg.transpose ins(%x : tensor<512x512xf32>) outs(%e1 : tensor<512x512xf32>) permutation = [1, 0]
  %e2 = tensor.empty() : tensor<512x512xf32>
  %s2 = linalg.add ins(%s1, %w : tensor<512x512xf32>, tensor<512x512xf32>) outs(%e2 : tensor<512x512xf32>) -> tensor<512x512xf32>
  %e3 = tensor.empty() : tensor<512x512xf32>
  %s3 = linalg.transpose ins(%s2 : tensor<512x512xf32>) outs(%e3 : tensor<512x512xf32>) permutation = [1, 0]
  %e4 = tensor.empty() : tensor<512x512xf32>
  %s4 = linalg.mul ins(%s3, %w : tensor<512x512xf32>, tensor<512x512xf32>) outs(%e4 : tensor<512x512xf32>) -> tensor<512x512xf32>
  %v = tensor.extract %s4[%i, %i] : tensor<512x512xf32>
  return %v : f32
}
