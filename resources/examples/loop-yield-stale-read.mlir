// pipeline: builtin.module(one-shot-bufferize{bufferize-function-boundaries},canonicalize,cse,canonicalize)
// question: I update the iter_arg and yield the result. Why is it not equivalent?

func.func @relax(%start: tensor<24xf32>, %bias: tensor<24xf32>, %steps: index) -> (tensor<24xf32>, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %f0 = arith.constant 0.0 : f32
  %end:2 = scf.for %t = %c0 to %steps step %c1 iter_args(%level = %start, %sum = %f0) -> (tensor<24xf32>, f32) {
    %raised = linalg.add ins(%level, %bias : tensor<24xf32>, tensor<24xf32>) outs(%level : tensor<24xf32>) -> tensor<24xf32>
    %before = tensor.extract %level[%c0] : tensor<24xf32>
    %total = arith.addf %sum, %before : f32
    scf.yield %raised, %total : tensor<24xf32>, f32
  }
  return %end#0, %end#1 : tensor<24xf32>, f32
}
